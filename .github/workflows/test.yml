name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: test-${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-24.04 }
          - { system: Windows, runner: windows-2025 }
          - { system: macOS, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      CARGO_INCREMENTAL: 0
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target/debug/.fingerprint
            target/debug/build
            target/debug/deps
          key: ${{ matrix.runner }}-${{ hashFiles('Cargo.lock', '.github/actions/toolchain/action.yml') }}
      - name: Check that Cargo.lock is up to date
        run: cargo fetch --locked
      - run: cargo xtask test
        env:
          SCREENSHOTS: ${{ runner.temp }}/screenshots
      - if: failure() && runner.os == 'Linux'
        uses: actions/upload-artifact@v7
        with:
          name: screenshots
          path: ${{ runner.temp }}/screenshots
          if-no-files-found: ignore
