name: flakeratchet
description: Fails a change that adds the shape of a flaky test, and annotates what it added
inputs:
  root:
    description: The project's folder, from the top of the workspace
    default: .
  against:
    description: The commit to compare with, in place of the one that the event implies
    default: ""
runs:
  using: composite
  steps:
    - name: Build flakeratchet
      shell: bash
      # Built from its own folder, so that the checked project's Rust settings do not apply.
      working-directory: ${{ github.action_path }}
      run: |
        cargo install --locked --path . --root "$RUNNER_TEMP/flakeratchet"
        echo "$RUNNER_TEMP/flakeratchet/bin" >> "$GITHUB_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        AGAINST: ${{ inputs.against }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
