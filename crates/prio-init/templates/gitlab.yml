{%- macro fetch(what, job, output) -%}
curl --fail --silent --show-error --location --output {[ output ]}
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/{[ what ]}?job={[ job ]}&search_recent_successful_pipelines=true&job_token=$CI_JOB_TOKEN"
{%- endmacro -%}

{%- macro store_cache(job, policy) %}
    - key: {[ job ]}-store-$CI_COMMIT_REF_SLUG
      paths: [.prio/history.db]
      policy: {[ policy ]}
{%- endmacro -%}

# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a merge
# request runs those that its change reaches, where the runner can tell.
{%- if host.is_none() %}

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
{%- endif %}

.{[ prefix ]}:
  stage: {[ stage ]}
  image: rust:1.95-bookworm
{%- if host.is_some() %}
  # The project's other defaults are meant for its own image.
  inherit:
    default: [interruptible, retry, tags]
{%- endif %}
{%- if needs_rules() %}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
{%- endif %}
{%- if !pipeline.has_remote %}

# Whoever can replace the store chooses which tests run, and any branch can write the cache of the
# unprotected ones. So only a protected default branch takes the store from its cache, and the others
# take it from that branch's last green pipeline. Without a store, every test runs.
.{[ prefix ]}-restores:
  before_script:
    - '[ "$CI_COMMIT_BRANCH $CI_COMMIT_REF_PROTECTED" = "$CI_DEFAULT_BRANCH true" ] || rm -rf .prio'
    - mkdir -p .prio
    - >-
      test -s .prio/history.db || {% call fetch("raw/.prio/history.db", "$PRIO_SAVED_BY", ".prio/history.db") %}{% endcall %}
      || rm -f .prio/history.db

# Only the default branch saves the store, also when its tests fail.
.{[ prefix ]}-saves:
  after_script:
    - '[ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || rm -f .prio/history.db'
    - test ! -s .prio/history.db || .prio/install/bin/prio prune --keep 500
  artifacts:
    paths: [.prio/history.db, .prio/.gitignore]
{%- endif %}

# Cargo builds prio only if the default branch has not built the same commit of it.
{[ prefix ]}-install:
  extends: .{[ prefix ]}
{%- if host.is_some() %}
  inherit:
    default: [interruptible, retry, tags]
    variables: false
{%- endif %}
  needs: []
  script:
    - mkdir -p .prio && echo '*' > .prio/.gitignore
    - >-
      {% call fetch("download", "$CI_JOB_NAME", ".prio/built.zip") %}{% endcall %}
      && unzip -qo .prio/built.zip || echo "prio is built anew"
    # Away from the project, whose toolchain and settings for Cargo are not prio's.
    - root="$PWD/.prio/install" && cd "$(mktemp -d)"
    - git init --quiet .
    - git fetch --depth 1 {[ pipeline.source.url ]} {[ pipeline.source.revision ]}
    - cargo install --locked --git {[ pipeline.source.url ]} --rev "$(git rev-parse 'FETCH_HEAD^{commit}')" --root "$root" prio-cli
  artifacts:
    paths: [.prio/install/, .prio/.gitignore]
    expire_in: 1 week
{%- for suite in pipeline.suites %}
{%- let job = job_of(suite) %}
{%- if !pipeline.has_remote %}

# Only this job reads the store's cache, and it hands on only the store, the same to every job.
{[ job ]}-store:
  extends: [.{[ prefix ]}, .{[ prefix ]}-restores]
  needs: []
  variables:
    PRIO_SAVED_BY: {[ job ]}{% if pipeline.joins_reports() %}-join{% endif %}
  cache:
{%- call store_cache(job, "pull") %}{% endcall %}
  script:
    # An empty file is an empty store.
    - mkdir -p .prio && printf '' >> .prio/history.db
  artifacts:
    paths: [.prio/history.db]
    expire_in: 1 week
{%- endif %}

{[ job ]}:
{%- if pipeline.saves_without_join() %}
  extends: [.{[ prefix ]}, .{[ prefix ]}-saves]
{%- else %}
  extends: .{[ prefix ]}
{%- endif %}
  image: {[ suite.recipe.toolchain.image ]}
{%- if host.is_some() %}
  inherit:
    default: [interruptible, retry, services, tags]
{%- endif %}
  needs: [{[ prefix ]}-install{% if !pipeline.has_remote %}, {[ job ]}-store{% endif %}]
{%- if pipeline.shards > 1 %}
  parallel: {[ pipeline.shards ]}
{%- endif %}
{%- if pipeline.saves_without_join() || !suite.recipe.downloads.caches.is_empty() %}
  cache:
{%- endif %}
{%- if !suite.recipe.downloads.caches.is_empty() %}
{%- if let Some(file) = suite.dependency_file() %}
    - key: { prefix: {[ job ]}, files: [{[ file ]}] }
{%- else %}
    - key: {[ job ]}-downloads
{%- endif %}
      paths: [.prio/downloads/]
{%- endif %}
{%- if pipeline.saves_without_join() %}
{%- call store_cache(job, "push") %}{% endcall %}
      when: always
{%- endif %}
  script:
    - export PATH="$PWD/.prio/install/bin:$PATH"
{%- for cache in suite.recipe.downloads.caches %}
    - export {[ cache.variable ]}="{[ cache.before_folder ]}$PWD/.prio/downloads/{[ cache.variable|lower ]}"
{%- endfor %}
{%- if let Some(line) = suite.recipe.toolchain.missing_from_image %}
    - {[ line ]}
{%- endif %}
{%- if let Some(folder) = suite.folder %}
    - cd {[ folder ]}
{%- endif %}
{%- for line in suite.recipe.install %}
    - {[ line ]}
{%- endfor %}
{%- if pipeline.has_remote %}
    # Sign in to the history's bucket here, unless the project's variables have its credentials.
{%- endif %}
{%- if let Some(flags) = suite.recipe.tracing_flags %}
    # --shadow runs every test, and says what a selection would have missed.
    - |
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ] || [ "$CI_COMMIT_TAG" ] || [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]
      then set -- {[ flags ]}
      else set -- --select
      fi
{%- endif %}
    - prio run
{%- if suite.recipe.tracing_flags.is_some() %} "$@"{% endif %}
{%- if pipeline.shards > 1 %} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"{% endif %} -- {[ suite.recipe.command ]}
{%- if let Some(check) = suite.recipe.check %}
    # {[ check.title ]}.
    - {% if pipeline.shards > 1 %}test "$CI_NODE_INDEX" != 1 || {% endif %}
{%- if check.needs_whole_run %}test "$1" = --select || {% endif %}{[ check.command ]}
{%- endif %}
{%- if pipeline.joins_reports() %}
{%- if suite.folder.is_some() %}
    - cd ..
{%- endif %}
    # Without a report, prio ran the command unchanged, so every test has passed here.
    - mkdir -p .prio/reports
    - test -f ".prio/reports/shard-$CI_NODE_INDEX-of-$CI_NODE_TOTAL.json" || echo > .prio/reports/unchanged
  artifacts:
    when: always
    paths: [.prio/reports/]
    expire_in: 1 week

# It fails if the shards planned differently. If one is red, it waits until a retry is green.
{[ job ]}-join: &{[ job ]}-join
  extends: [.{[ prefix ]}, .{[ prefix ]}-saves]
{%- if has_too_many_shards_to_need() %}
  stage: .post
  dependencies: [{[ prefix ]}-install, {[ job ]}-store, {[ job ]}]
{%- else %}
  needs: [{[ prefix ]}-install, {[ job ]}-store, {[ job ]}]
{%- endif %}
  cache:
{%- call store_cache(job, "push") %}{% endcall %}
  script:
    - test -f .prio/reports/unchanged || .prio/install/bin/prio record .prio/reports

# A red run is kept too, since its failures are to go first next time.
{[ job ]}-join-red:
  <<: *{[ job ]}-join
  when: on_failure
  allow_failure: true
{%- endif %}
{%- endfor %}
