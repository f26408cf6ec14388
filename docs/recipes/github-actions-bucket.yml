# Runs the tests with prio. The default branch runs them all and keeps what it learns, and a pull
# request runs those that its change reaches, where the runner can tell.
name: Tests with prio

on:
  pull_request:
  merge_group:
  push:
    branches: ["main"]

permissions:
  contents: read

# A push to a pull request ends its earlier run. Other runs all finish.
concurrency:
  group: prio-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  pytest:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/pip
          key: downloads/pytest/${{ hashFiles('pyproject.toml') }}
          restore-keys: downloads/pytest/
      - run: pip install --editable '.[test]'
      # Sign in to the history's bucket here, unless the machine may reach it already.
      - uses: OWNER/prio@main
        with:
          name: pytest
          command: python -m pytest
          # --shadow runs every test, and says what a selection would have missed.
          flags: --shadow
          pull-request-flags: --select
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  # The check to require. It fails if a shard failed or did not run.
  pytest-join:
    needs: pytest
    # A required check that is skipped counts as passed.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # This only adds the report to the summary. Sign in to the bucket here too.
      - uses: OWNER/prio@main
        if: ${{ github.event_name == 'push' }}
        continue-on-error: true
        with:
          name: pytest
          step: join
      - if: ${{ needs.pytest.result != 'success' }}
        run: exit 1
