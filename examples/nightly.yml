# Repeats the suite on three machines each night, and keeps one summary across nights.
name: stress
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  runs:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        machine: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git https://github.com/OWNER/flakeratchet flakeratchet
      - run: npm ci
      - run: flakeratchet stress --runs 10 --shuffle --output stress -- npx vitest run
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: stress-${{ matrix.machine }}
          path: stress
  summary:
    needs: runs
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git https://github.com/OWNER/flakeratchet flakeratchet
      - uses: actions/download-artifact@v4
        with:
          pattern: stress-*
          path: tonight
      - uses: actions/cache@v4
        with:
          path: history
          key: stress-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stress-
      # Exit 1 only says that some run, on some night, was not green.
      - run: |
          shopt -s nullglob
          flakeratchet stress summarize history/*.json tonight/*/summary.json --output history/summary.json || test $? -eq 1
          flakeratchet report --stress history/summary.json --format markdown >> "$GITHUB_STEP_SUMMARY"
