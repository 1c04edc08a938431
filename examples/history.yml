# Carries the store of past reports forward, so that failed jobs get advice from it. See docs/history.md.
name: History

on:
  schedule:
    - cron: '17 */3 * * *' # a run downloads up to 500 reports; go hourly if you make more than that in three hours
  workflow_dispatch:

permissions: {}

concurrency:
  group: dejafail-history

jobs:
  history:
    runs-on: ubuntu-latest
    permissions:
      actions: read # the reports, and the last copy of the store
      issues: write # repairing tallies; leave it out and set `tally: off` if you keep none
    steps:
      - uses: dejafail/dejafail@v0
        with:
          mode: history
