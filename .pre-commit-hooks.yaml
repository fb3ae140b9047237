- id: flakeratchet
  name: flakeratchet
  description: Refuses a commit that adds the shape of a flaky test
  entry: flakeratchet check --staged
  language: rust
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
  # It reads the index itself, and a commit that only deletes files can change a count.
  always_run: true
  pass_filenames: false
