name: prio
description: Runs a test command with its likeliest failures first, and keeps what prio learns

inputs:
  command:
    description: The test command. It is one program and its arguments, as a shell splits them.
  flags:
    description: The flags of `prio run` outside pull requests
  pull-request-flags:
    description: The flags of `prio run` in a pull request
  working-directory:
    description: The folder in which the command runs
    default: .
  name:
    description: The name of the store. Each suite or platform that has its own job needs its own.
    default: tests
  shard:
    description: The part of the suite that this job runs, such as 2/4
  step:
    description: >-
      `run` runs the command. With shards, a job before them takes `share`, and one after them
      `join`. `install` only puts prio on the PATH.
    default: run
  remote:
    description: >-
      The bucket that holds the history, such as s3://bucket/prefix. With one here, in prio.toml or
      in PRIO_REMOTE, the store goes through no cache or artifact.
  package:
    description: >-
      The path or URL of a built wheel or npm package of prio. Without one, Cargo builds the
      action's own source, once.

runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/prepare"'
      env:
        PRIO_ACTION_STEP: ${{ inputs.step }}
        PRIO_ACTION_COMMAND: ${{ inputs.command }}
        PRIO_ACTION_SHARD: ${{ inputs.shard }}
        PRIO_ACTION_PACKAGE: ${{ inputs.package }}
        PRIO_ACTION_REMOTE: ${{ inputs.remote }}
        PRIO_ACTION_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}

    - id: built
      if: ${{ !inputs.package }}
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.prepare.outputs.home }}
        key: ${{ steps.prepare.outputs.build-key }}
    - if: ${{ steps.built.outputs.cache-hit != 'true' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'
      env:
        PRIO_ACTION_PACKAGE: ${{ inputs.package }}
        PRIO_ACTION_HOME: ${{ steps.prepare.outputs.home }}
    - if: ${{ !inputs.package && steps.built.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.prepare.outputs.home }}
        key: ${{ steps.prepare.outputs.build-key }}

    # A cache cannot be overwritten, so each run saves under a new key, and this finds the newest.
    - if: ${{ steps.prepare.outputs.store-from == 'cache' }}
      uses: actions/cache/restore@v6
      with:
        path: .prio/history.db
        key: prio/${{ inputs.name }}/${{ github.run_id }}
        restore-keys: prio/${{ inputs.name }}/
    - if: ${{ inputs.step == 'share' && steps.prepare.outputs.store-from == 'cache' }}
      uses: actions/upload-artifact@v7
      with:
        name: prio-store-${{ inputs.name }}
        # On the first run there is no store, and an artifact needs a file.
        path: |
          .prio/.gitignore
          .prio/history.db
        include-hidden-files: true
        overwrite: true
        # For so long a shard can be run again.
        retention-days: 30
    - if: ${{ steps.prepare.outputs.store-from == 'artifact' }}
      uses: actions/download-artifact@v8
      with:
        name: prio-store-${{ inputs.name }}
        path: .prio

    - id: run
      if: ${{ inputs.step == 'run' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run"'
      working-directory: ${{ inputs.working-directory }}
      env:
        PRIO_ACTION_COMMAND: ${{ inputs.command }}
        PRIO_ACTION_FLAGS: ${{ inputs.flags }}
        PRIO_ACTION_PULL_REQUEST_FLAGS: ${{ inputs.pull-request-flags }}
        PRIO_ACTION_SHARD: ${{ inputs.shard }}
        PRIO_ACTION_REMOTE: ${{ inputs.remote }}

    - id: hand-on
      if: >-
        ${{ !cancelled() && steps.run.outcome != 'skipped'
        && steps.prepare.outputs.store-from == 'artifact' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/hand-on"'
      env:
        PRIO_ACTION_SHARD_NAME: ${{ steps.prepare.outputs.shard-name }}
        PRIO_ACTION_OUTCOME: ${{ steps.run.outcome }}
    # Each attempt has an artifact of its own, since the others' stay when one job is run again.
    - if: ${{ !cancelled() && steps.hand-on.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: prio-shard-${{ steps.prepare.outputs.shard-name }}-attempt-${{ github.run_attempt }}.${{ inputs.name }}
        path: .prio/attempts/*
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
        retention-days: 30

    - if: ${{ inputs.step == 'join' && steps.prepare.outputs.store-from == 'artifact' }}
      uses: actions/download-artifact@v8
      with:
        pattern: prio-shard-*.${{ inputs.name }}
        path: .prio/attempts
        merge-multiple: true
    - id: join
      if: ${{ inputs.step == 'join' && steps.prepare.outputs.store-from == 'artifact' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/join"'

    # Also after a red run, whose failures are to go first next time.
    - id: prune
      if: >-
        ${{ !cancelled() && steps.prepare.outputs.saves == 'true' && hashFiles('.prio/history.db')
        && (steps.run.outcome != 'skipped' || steps.join.outcome == 'success') }}
      shell: bash
      run: prio prune --keep 500
      continue-on-error: true
    - if: ${{ !cancelled() && steps.prune.outcome == 'success' }}
      uses: actions/cache/save@v6
      with:
        path: .prio/history.db
        key: prio/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}

    - if: >-
        ${{ !cancelled() && steps.prepare.outputs.summarizes == 'true'
        && (steps.run.outcome != 'skipped' || inputs.step == 'join') }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/summarize"'
      continue-on-error: true
      env:
        PRIO_ACTION_REMOTE: ${{ inputs.remote }}
