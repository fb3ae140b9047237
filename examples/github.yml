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

      # Repeats the tests that a pull request adds or edits. Keep the step for your language, with your
      # own test command. The first parent of the merge that is checked out is the base.
      - if: github.event_name == 'pull_request' && hashFiles('package-lock.json') != ''
        run: npm ci && flakeratchet stress --changed HEAD^1 --runs 20 --load -- npm test
      - if: github.event_name == 'pull_request' && hashFiles('go.mod') != ''
        run: flakeratchet stress --changed HEAD^1 --runs 20 --load -- go test ./...
      - if: github.event_name == 'pull_request' && hashFiles('Cargo.toml') != ''
        run: flakeratchet stress --changed HEAD^1 --runs 20 --load -- cargo test --workspace
