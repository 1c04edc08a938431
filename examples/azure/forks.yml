# A pipeline of its own. It publishes the reports of forks' builds, which had no token, as untrusted data.
# It checks out the default branch, for its rules, and nothing of a fork.
trigger: none
pr: none

schedules:
  - cron: "*/15 * * * *"
    branches:
      include: [main]
    always: true

pool:
  vmImage: ubuntu-latest

steps:
  - task: Dejafail@0
    inputs:
      mode: publish
      # The name of the pipeline that builds pull requests.
      forksOf: CI
      githubConnection: dejafail-bot
