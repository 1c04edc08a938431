# Code in Azure Repos, bugs in Azure Boards. Dejafail decides whether the job passes.
# Pull requests start this pipeline through a build validation policy.
trigger: [main]

pool:
  vmImage: ubuntu-latest

steps:
  - task: Dejafail@0
    displayName: Turn cores on
    inputs:
      mode: setup

  # One test command, which does not stop at its first failure.
  - script: make test
    displayName: Run tests
    continueOnError: true

  - task: Dejafail@0
    name: dejafail
    condition: succeededOrFailed()
