# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a pull
# request runs those that its change reaches, where the runner can tell.
name: Tests with prio

on:
  pull_request:
  merge_group:
  push:
    branches: [{[ pipeline.branch_pattern() ]}]

permissions:
  contents: read

# A push to a pull request ends its earlier run. Other runs all finish.
concurrency:
  group: prio-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
{%- for suite in pipeline.suites %}
{%- if pipeline.joins_reports() %}
  # Every shard must plan from the same store, so this job restores it and hands it to all.
  {[ suite.name ]}-store:
    runs-on: ubuntu-latest
    steps:
      {[ uses_prio ]}
        with:
          name: {[ suite.name ]}
          step: share
{% endif %}
  {[ suite.name ]}:
{%- if pipeline.joins_reports() %}
    needs: {[ suite.name ]}-store
{%- endif %}
{%- if pipeline.shards > 1 %}
    strategy:
      fail-fast: false
      matrix:
        shard: [{[ pipeline.shard_list() ]}]
{%- endif %}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
{%- if let Some((action, inputs)) = suite.recipe.toolchain.action %}
      - uses: {[ action ]}
        with:
{%- for (input, value) in inputs %}
          {[ input ]}: "{[ value ]}"
{%- endfor %}
{%- endif %}
{%- if !suite.recipe.downloads.caches.is_empty() %}
      - uses: actions/cache@v6
        with:
          path: |
{%- for cache in suite.recipe.downloads.caches %}
{%- for folder in cache.folders %}
            {[ folder ]}
{%- endfor %}
{%- endfor %}
{%- if let Some(file) = suite.dependency_file() %}
          key: downloads/{[ suite.name ]}/${{ hashFiles('{[ file ]}') }}
          restore-keys: downloads/{[ suite.name ]}/
{%- else %}
          key: downloads/{[ suite.name ]}/
{%- endif %}
{%- endif %}
{%- for line in suite.recipe.install %}
      - run: {[ line ]}
{%- if let Some(folder) = suite.folder %}
        working-directory: ./{[ folder ]}
{%- endif %}
{%- endfor %}
{%- if pipeline.has_remote %}
      # Sign in to the history's bucket here, unless the machine may reach it already.
{%- endif %}
      {[ uses_prio ]}
        with:
          name: {[ suite.name ]}
          command: {[ suite.recipe.command ]}
{%- if let Some(folder) = suite.folder %}
          working-directory: ./{[ folder ]}
{%- endif %}
{%- if let Some(flags) = suite.recipe.tracing_flags %}
          # --shadow runs every test, and says what a selection would have missed.
          flags: {[ flags ]}
          pull-request-flags: --select
{%- endif %}
{%- if pipeline.shards > 1 %}
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
{%- endif %}
{%- if let Some(check) = suite.recipe.check %}
      - name: {[ check.title ]}
{%- if let Some(condition) = condition_of(check) %}
        if: ${{ {[ condition ]} }}
{%- endif %}
        run: {[ check.command ]}
{%- if let Some(folder) = suite.folder %}
        working-directory: ./{[ folder ]}
{%- endif %}
{%- endif %}
{%- if pipeline.shards > 1 %}
{% if pipeline.has_remote %}
  # The check to require. It fails if a shard failed or did not run.
{%- else %}
  # The check to require. It fails if a shard failed, did not run or planned differently.
{%- endif %}
  {[ suite.name ]}-join:
    needs: {[ suite.name ]}
    # A required check that is skipped counts as passed.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
{%- if pipeline.has_remote %}
      # This only adds the report to the summary. Sign in to the bucket here too.
{%- endif %}
      {[ uses_prio ]}
{%- if pipeline.has_remote %}
        if: ${{ github.event_name == 'push' }}
        continue-on-error: true
{%- endif %}
        with:
          name: {[ suite.name ]}
          step: join
      - if: ${{ needs.{[ suite.name ]}.result != 'success' }}
        run: exit 1
{%- endif %}
{% endfor %}
