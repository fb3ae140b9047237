# Copy into .gitlab-ci.yml.
flakeratchet:
  image: rust:1
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - cargo install --locked --git https://github.com/OWNER/flakeratchet flakeratchet
    # GitLab works out what is new by comparing whole reports, so this one comes from `scan`.
    - flakeratchet scan --format gitlab > code-quality.json
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
    # The id is all zeros in a branch's first pipeline, and in scheduled and manual ones.
    - case $base in *[!0]*) ;; *) base= ;; esac
    - flakeratchet check ${base:+"--against=$base"}
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
