# Runs the test suite on each system that gets wheels.
name: Tests

on:
  workflow_dispatch:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        include:
          - os: windows-2025
            options: -Ccmake.args=-TClangCL
    env:
      UNCREASE_REQUIRE_NATIVE: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[test]" ${{ matrix.options }}
      - run: python .ci/check_wheel.py
      - run: python -m pytest -n auto
