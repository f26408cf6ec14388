# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a pull
# request runs those that its change reaches, where the runner can tell.
name: Tests with prio

on:
  pull_request:
  push:
    branches: [{[ pipeline.branch_pattern() ]}]

permissions:
  contents: read

jobs:
{%- for suite in pipeline.suites %}
{%- if pipeline.shards > 1 %}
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
{%- if pipeline.shards > 1 %}
    needs: {[ suite.name ]}-store
    strategy:
      fail-fast: false
      matrix:
        shard: [{[ pipeline.shard_list() ]}]
{%- endif %}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
{%- if let Some((action, inputs)) = suite.recipe.toolchain.action %}
      - uses: {[ action ]}
        with:
{%- for (input, value) in inputs %}
          {[ input ]}: "{[ value ]}"
{%- endfor %}
{%- endif %}
{%- for line in suite.recipe.install %}
      - run: {[ line ]}
{%- if let Some(folder) = suite.folder %}
        working-directory: ./{[ folder ]}
{%- endif %}
{%- endfor %}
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

  # The check to require. It fails if a shard failed, is missing or planned differently.
  {[ suite.name ]}-join:
    needs: {[ suite.name ]}
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      {[ uses_prio ]}
        with:
          name: {[ suite.name ]}
          step: join
      - if: ${{ needs.{[ suite.name ]}.result != 'success' }}
        run: exit 1
{%- endif %}
{% endfor %}
