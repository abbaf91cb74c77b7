name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/data
          key: data-${{ hashFiles('datasets/registry.yaml', 'datasets/*.sha256') }}
      - run: sudo apt-get update && sudo apt-get install --yes texlive-latex-recommended
      - name: Download and verify the benchmark data
        run: make data
        env:
          CGPFC_CACHE: ${{ runner.temp }}/data
      - name: Lint, test and check the numbers
        run: .ci/run
        env:
          CGPFC_MIRROR: ${{ runner.temp }}/data
