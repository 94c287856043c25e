name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", everything: true }
          - { os: ubuntu-latest, python: "3.10" }
          - { os: ubuntu-24.04-arm, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Every test, and the wheel
        if: matrix.everything
        run: .ci/run
        env:
          # Set this variable of the repository to PyTorch's CPU index, to spare the CUDA download.
          PIP_EXTRA_INDEX_URL: ${{ vars.TORCH_INDEX }}
      - name: The tests without PyTorch, and the wheel
        if: ${{ !matrix.everything }}
        run: make test && .ci/check-wheel
