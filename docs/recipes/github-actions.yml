# Save as .github/workflows/test.yml. docs/ci.md explains each part.
name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  # Every shard must plan from the same store, so one job restores it and hands it to all.
  store:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: .prio/history.db
          key: prio-${{ github.run_id }}
          restore-keys: prio-
      # On the first run there is no store, and an artifact needs a file.
      - run: mkdir -p .prio && echo '*' > .prio/.gitignore
      - uses: actions/upload-artifact@v4
        with:
          name: prio-store
          path: .prio/
          include-hidden-files: true
          overwrite: true

  test:
    needs: store
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install --editable . pytest prio-cli
      - uses: actions/download-artifact@v4
        with:
          name: prio-store
          path: .prio
      # The default branch runs everything and refreshes the traces. A pull request selects.
      - run: prio run ${SELECT:+--select} --shard "$SHARD" -- pytest
        env:
          SELECT: ${{ github.event_name == 'pull_request' && 'yes' || '' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: prio-report-${{ matrix.shard }}
          path: .prio/reports/*.json
          include-hidden-files: true
          overwrite: true

  # Require this job too: it fails if a shard is missing or planned differently.
  record:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install prio-cli
      - uses: actions/download-artifact@v4
        with:
          name: prio-store
          path: .prio
      - uses: actions/download-artifact@v4
        with:
          pattern: prio-report-*
          path: .prio/reports
          merge-multiple: true
      - run: prio record .prio/reports && prio prune --keep 500
      - uses: actions/cache/save@v4
        with:
          path: .prio/history.db
          key: prio-${{ github.run_id }}-${{ github.run_attempt }}
