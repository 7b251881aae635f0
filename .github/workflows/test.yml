name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  # For the advisories.
  schedule:
    - cron: '17 5 * * 1'

permissions:
  contents: read

defaults:
  run:
    shell: bash

# A newer clippy has new lints, so Rust changes only with this line.
env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  linux:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      # For an OpenSSL that has ML-DSA.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  # Apart from .ci/run, since they change without a commit.
  advisories:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v3
      - run: |
          source .ci/common.sh
          need_cargo_deny
          for manifest in Cargo.toml bindings/java/native/Cargo.toml; do
            cargo deny --locked --manifest-path "$manifest" check --config deny.toml advisories
          done

  # tests/cli needs Linux's tools, so here the command gets a shorter trial.
  others:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --lib --test known_answers --test library
      - run: cargo test --locked --test known_answers -- --ignored
      - run: cargo test --locked --doc
      - run: |
          cargo build --locked
          mkdir target/smoke
          cd target/smoke
          ../../.ci/smoke ../debug/qtesla
