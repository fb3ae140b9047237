# Copy to .github/workflows/flakeratchet.yml.
name: flakeratchet

# No path filters: a required check that is skipped stays pending.
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  flakeratchet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/flakeratchet@main
