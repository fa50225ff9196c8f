name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.system }}, ${{ github.event_name == 'schedule' && 'newest releases' || 'tested versions' }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    env:
      PYTHON: ${{ matrix.system == 'windows-latest' && '.venv/Scripts/python' || '.venv/bin/python' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ github.event_name == 'schedule' && '3.x' || '3.11' }}
      - name: Install as a learner does
        run: python run.py doctor
      - name: Lint
        if: runner.os == 'Linux' && github.event_name != 'schedule'
        run: python run.py lint
      - name: Install the test tools
        run: python run.py test --version
      - name: Move to the newest releases
        if: github.event_name == 'schedule'
        run: |
          "$PYTHON" -m pip install --upgrade torch --index-url https://download.pytorch.org/whl/cpu
          "$PYTHON" -m pip install --upgrade --upgrade-strategy eager --editable ".[test]"
          "$PYTHON" -m pip list
      - name: Install a browser
        run: |
          "$PYTHON" -m playwright install chromium
      - name: Install the hub's proxy
        if: runner.os != 'Windows'
        run: npm install --global configurable-http-proxy
      - run: python run.py test
      - name: Install from the wheel, and with no network
        if: github.event_name != 'schedule'
        run: python run.py test tests/installs
