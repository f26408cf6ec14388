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
  vitest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: "24"
      - uses: actions/cache@v6
        with:
          path: |
            ~/.npm
          key: downloads/vitest/${{ hashFiles('package-lock.json') }}
          restore-keys: downloads/vitest/
      - run: npm ci
      - uses: OWNER/prio@main
        with:
          name: vitest
          command: npm test
          # --shadow runs every test, and says what a selection would have missed.
          flags: --shadow
          pull-request-flags: --select
