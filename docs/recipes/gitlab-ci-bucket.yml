# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a merge
# request runs those that its change reaches, where the runner can tell.

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.prio:
  stage: "test"
  image: rust:1.95-bookworm

# Cargo builds prio only if the default branch has not built the same commit of it.
prio-install:
  extends: .prio
  needs: []
  script:
    - mkdir -p .prio && echo '*' > .prio/.gitignore
    - >-
      curl --fail --silent --show-error --location --output .prio/built.zip
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/download?job=$CI_JOB_NAME&search_recent_successful_pipelines=true&job_token=$CI_JOB_TOKEN"
      && unzip -qo .prio/built.zip || echo "prio is built anew"
    # Away from the project, whose toolchain and settings for Cargo are not prio's.
    - root="$PWD/.prio/install" && cd "$(mktemp -d)"
    - git init --quiet .
    - git fetch --depth 1 https://github.com/OWNER/prio main
    - cargo install --locked --git https://github.com/OWNER/prio --rev "$(git rev-parse 'FETCH_HEAD^{commit}')" --root "$root" prio-cli
  artifacts:
    paths: [.prio/install/, .prio/.gitignore]
    expire_in: 1 week

prio-pytest:
  extends: .prio
  image: python:3.13
  needs: [prio-install]
  parallel: 4
  cache:
    - key: { prefix: prio-pytest, files: [pyproject.toml] }
      paths: [.prio/downloads/]
  script:
    - export PATH="$PWD/.prio/install/bin:$PATH"
    - export PIP_CACHE_DIR="$PWD/.prio/downloads/pip_cache_dir"
    - pip install --editable '.[test]'
    # Sign in to the history's bucket here, unless the project's variables have its credentials.
    # --shadow runs every test, and says what a selection would have missed.
    - |
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || [ "$CI_COMMIT_TAG" ] || [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]
      then set -- --shadow
      else set -- --select
      fi
    - prio run "$@" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- python -m pytest
