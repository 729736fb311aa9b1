name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  without-a-browser:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: |
          python -m venv .venv
          if [[ -d .venv/Scripts ]]; then bin=$(cygpath -w "$PWD/.venv/Scripts"); else bin=$PWD/.venv/bin; fi
          echo "$bin" >>"$GITHUB_PATH"
          "$bin/python" -m pip install --constraint requirements.lock --editable '.[test]'
          npm ci --prefix tests --no-audit --no-fund
      - name: Unit and stdio tests
        run: python -m pytest -rs tests/unit tests/stdio
      - name: Kills under load
        run: python -m tests.support.crashes 100

  everything-on-linux:
    runs-on: ubuntu-latest
    container: debian:13
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git python3-venv
      - uses: actions/checkout@v4
      - run: .ci/run
