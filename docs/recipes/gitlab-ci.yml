# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a merge
# request runs those that its change reaches, where the runner can tell.

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.prio:
  stage: "test"
  image: rust:1.95-bookworm

# Whoever can replace the store chooses which tests run, and any branch can write the cache of the
# unprotected ones. So only a protected default branch takes the store from its cache, and the others
# take it from that branch's last green pipeline. Without a store, every test runs.
.prio-restores:
  before_script:
    - '[ "$CI_COMMIT_BRANCH $CI_COMMIT_REF_PROTECTED" = "$CI_DEFAULT_BRANCH true" ] || rm -rf .prio'
    - mkdir -p .prio
    - >-
      test -s .prio/history.db || curl --fail --silent --show-error --location --output .prio/history.db
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/raw/.prio/history.db?job=$PRIO_SAVED_BY&search_recent_successful_pipelines=true&job_token=$CI_JOB_TOKEN"
      || rm -f .prio/history.db

# Only the default branch saves the store, also when its tests fail.
.prio-saves:
  after_script:
    - '[ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || rm -f .prio/history.db'
    - test ! -s .prio/history.db || .prio/install/bin/prio prune --keep 500
  artifacts:
    paths: [.prio/history.db, .prio/.gitignore]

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

# Only this job reads the store's cache, and it hands on only the store, the same to every job.
prio-pytest-store:
  extends: [.prio, .prio-restores]
  needs: []
  variables:
    PRIO_SAVED_BY: prio-pytest-join
  cache:
    - key: prio-pytest-store-$CI_COMMIT_REF_SLUG
      paths: [.prio/history.db]
      policy: pull
  script:
    # An empty file is an empty store.
    - mkdir -p .prio && printf '' >> .prio/history.db
  artifacts:
    paths: [.prio/history.db]
    expire_in: 1 week

prio-pytest:
  extends: .prio
  image: python:3.13
  needs: [prio-install, prio-pytest-store]
  parallel: 4
  cache:
    - key: { prefix: prio-pytest, files: [pyproject.toml] }
      paths: [.prio/downloads/]
  script:
    - export PATH="$PWD/.prio/install/bin:$PATH"
    - export PIP_CACHE_DIR="$PWD/.prio/downloads/pip_cache_dir"
    - pip install --editable '.[test]'
    # --shadow runs every test, and says what a selection would have missed.
    - |
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || [ "$CI_COMMIT_TAG" ] || [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]
      then set -- --shadow
      else set -- --select
      fi
    - prio run "$@" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- python -m pytest
    # Without a report, prio ran the command unchanged, so every test has passed here.
    - mkdir -p .prio/reports
    - test -f ".prio/reports/shard-$CI_NODE_INDEX-of-$CI_NODE_TOTAL.json" || echo > .prio/reports/unchanged
  artifacts:
    when: always
    paths: [.prio/reports/]
    expire_in: 1 week

# It fails if the shards planned differently. If one is red, it waits until a retry is green.
prio-pytest-join: &prio-pytest-join
  extends: [.prio, .prio-saves]
  needs: [prio-install, prio-pytest-store, prio-pytest]
  cache:
    - key: prio-pytest-store-$CI_COMMIT_REF_SLUG
      paths: [.prio/history.db]
      policy: push
  script:
    - test -f .prio/reports/unchanged || .prio/install/bin/prio record .prio/reports

# A red run is kept too, since its failures are to go first next time.
prio-pytest-join-red:
  <<: *prio-pytest-join
  when: on_failure
  allow_failure: true
