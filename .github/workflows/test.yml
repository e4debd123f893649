name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Neovim and actionlint, whose tests are skipped without them
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/tools" --override-channels --channel conda-forge nvim actionlint
          mkdir "$RUNNER_TEMP/bin"
          ln -s "$RUNNER_TEMP"/tools/bin/{nvim,actionlint} "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - run: python scripts/test.py
