name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: Python ${{ matrix.python }}
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  elsewhere:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - run: python -m pip install --quiet -e ".[test]"
      - name: Run a course in the system's own encoding
        run: |
          grader demo "$RUNNER_TEMP/demo" --students 20
          grader check "$RUNNER_TEMP/demo/handouts/week1/s001"
      - name: Test
        env:
          CI: "" # a test that needs a program which is not here is skipped
          PYTHONUTF8: "1"
          # These play GitHub's Linux runners and git's hooks, with shell scripts and links.
          LEFT_OUT: ${{ runner.os == 'Windows' && '--ignore=tests/platforms/repositories --ignore=tests/test_docs.py' || '' }}
        run: |
          # shellcheck disable=SC2086
          python -m pytest -q -n auto $LEFT_OUT
