# Builds the wheels, the npm package and the crates. For a tag, it attaches them to a draft release.
# It publishes to no registry, since the names there are not ours.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { machine: linux-x64, runner: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { machine: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { machine: darwin-x64, runner: macos-latest, target: x86_64-apple-darwin }
          - { machine: darwin-arm64, runner: macos-latest, target: aarch64-apple-darwin }
          - { machine: win32-x64, runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      # The Python package takes its subjects through a link.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: The command
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --out dist
      - name: The Python package
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --out dist --manifest-path crates/prio-python/Cargo.toml
      - name: Take the binary from its wheel, and try it
        run: |
          python -m zipfile --extract dist/prio_cli-*.whl wheel
          mkdir -p "binaries/$MACHINE"
          cp wheel/*.data/scripts/* "binaries/$MACHINE"
          chmod +x "binaries/$MACHINE"/*
          "binaries/$MACHINE/prio" score data/examples/example-3.csv
        env:
          MACHINE: ${{ matrix.machine }}
      - uses: actions/upload-artifact@v7
        with:
          name: built-${{ matrix.machine }}
          path: |
            dist
            binaries

  packages:
    needs: wheels
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: cargo package --locked --workspace --exclude prio-python --exclude prio-tests --exclude xtask --exclude chores --exclude lab --exclude prio-fuzz
      - uses: actions/download-artifact@v8
        with:
          pattern: built-*
          path: target
          merge-multiple: true
      - run: npm/pack target/binaries
      - run: cp target/npm/*.tgz target/package/*.crate target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: target/dist
      - if: ${{ github.ref_type == 'tag' }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
