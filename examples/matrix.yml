# Each leg judges its own tests. One last job publishes one check and one comment for all of them.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ['3.12', '3.13', '3.14']
    permissions:
      contents: read
      actions: read # the stored issue index
      issues: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install -e '.[test]'
      - uses: dejafail/dejafail@v0
        with:
          mode: collect
          run: pytest --junitxml=junit.xml
          timeout: 30m
          fact: python=${{ matrix.python }}

  report:
    needs: test
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read # to date a commit before reopening an issue
      actions: read # to notice a job that failed without leaving a report
      checks: write
      issues: write
      pull-requests: write
    steps:
      - uses: dejafail/dejafail@v0
        with:
          mode: publish
