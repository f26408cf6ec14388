# Save as .gitlab-ci.yml. docs/ci.md explains each part.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: { SELECT: "yes" }
    # The default branch runs everything and refreshes the traces.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

stages: [store, test, record]

default:
  image: python:3.13

.cache: &cache
  key: prio-$CI_COMMIT_REF_SLUG
  fallback_keys: [prio-$CI_DEFAULT_BRANCH]
  paths: [.prio/history.db]

# Every shard must plan from the same store, so one job restores it and hands it to all.
store:
  stage: store
  cache:
    <<: *cache
    policy: pull
  script:
    - mkdir -p .prio && echo '*' > .prio/.gitignore
  artifacts:
    paths: [.prio/]

test:
  stage: test
  parallel: 4
  script:
    - pip install --editable . pytest prio-cli
    - prio run ${SELECT:+--select} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -- pytest
  artifacts:
    when: always
    paths: [.prio/reports/]

# It fails if a shard is missing or planned differently.
record:
  stage: record
  when: always
  cache:
    <<: *cache
    policy: push
  script:
    - pip install prio-cli
    - prio record .prio/reports && prio prune --keep 500
