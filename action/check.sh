#!/usr/bin/env bash
# Runs `flakeratchet check` against the base that the workflow's event implies.
set -euo pipefail

# Fetches a commit or branch with the history that a merge base needs, and prints its id.
fetch() {
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
        git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" || return
    fi
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" ||
        { git fetch --quiet --no-tags -- origin "$1" && git rev-parse FETCH_HEAD; }
}

# Prints nothing where the event has no base.
base() {
    if [[ $AGAINST ]]; then
        fetch "$AGAINST"
    elif [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
        # The test merge. Its first parent can be newer than the base that the event names.
        git rev-parse --quiet --verify HEAD^1 ||
            { git fetch --quiet --no-tags --depth=2 origin "$GITHUB_SHA" && git rev-parse HEAD^1; }
    elif [[ $GITHUB_EVENT_NAME == push ]]; then
        # A new branch has no earlier commit, and a forced push may have dropped it.
        { [[ $EVENT_BASE == *[!0]* ]] && fetch "$EVENT_BASE"; } || fetch "refs/heads/$DEFAULT_BRANCH"
    elif [[ $EVENT_BASE ]]; then
        fetch "$EVENT_BASE"
    fi
}

if ! against=$(base); then
    echo "::error::Cannot fetch the base commit. Give actions/checkout 'fetch-depth: 0', or correct 'against'."
    exit 2
fi
exec flakeratchet check --root . --format github ${against:+"--against=$against"}
