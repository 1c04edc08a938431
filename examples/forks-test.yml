# The first of two workflows for a repository that takes pull requests from forks or Dependabot.
# It runs their code, so it can write nothing. forks-publish.yml publishes for it.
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
      actions: read # the stored issue index
      issues: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: make
      - uses: dejafail/dejafail@v0
        with:
          mode: collect
          run: make --keep-going check
          timeout: 30m
