name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # For actionlint, which comes from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  # The other end-to-end tests need Linux's /proc and util-linux.
  macos-and-windows:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        # PowerShell would swallow the "--".
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: One real index and sync
        run: npm test -- e2e/portable
      - name: The quick tests
        if: ${{ !cancelled() }}
        run: npm run test:quick
