# Publishes the reports of forks-test.yml, and takes effect once it is on the default branch.
# Its token can write, so it must never check out or run the tested code.
name: Publish test results

on:
  workflow_run:
    workflows: [Test]
    types: [completed]

permissions: {}

jobs:
  publish:
    if: github.event.workflow_run.conclusion != 'cancelled' && github.event.workflow_run.conclusion != 'skipped'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # the reports; `rerun: true` needs write
      checks: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6 # the default branch, for its rules
        with:
          persist-credentials: false
          sparse-checkout: .github
      - uses: dejafail/dejafail@v0
        with:
          mode: publish
