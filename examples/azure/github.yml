# Code and issues on GitHub. The test step is as it was, and still decides the job: Dejafail only advises.
trigger: [main]
pr: [main]

pool:
  vmImage: ubuntu-latest

steps:
  - script: make test
    displayName: Run tests

  - task: Dejafail@0
    condition: succeededOrFailed()
    inputs:
      failOn: none
      # A secret variable of the pipeline. A fork's build does not get it.
      token: $(GITHUB_TOKEN)
