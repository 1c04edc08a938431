# One job whose result Dejafail decides. To only get advice, drop `continue-on-error` and add `fail-on: none`.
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
    permissions:
      contents: read
      actions: read # the stored issue index and history
      checks: write # the check run and its annotations
      issues: write # linking to issues, and their tallies
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: dejafail/dejafail@v0
        with:
          mode: setup # turns core dumps on; leave it out if you have no native code
      - run: make
      - id: tests
        run: make --keep-going check # one command, which goes on after a failure
        continue-on-error: true
      - uses: dejafail/dejafail@v0
        if: ${{ !cancelled() }}
        with:
          outcome: ${{ steps.tests.outcome }}
