# Each leg runs its tests and judges them. One job then publishes for all.
trigger: [main]

pool:
  vmImage: ubuntu-latest

jobs:
  - job: Test
    strategy:
      matrix:
        gcc: { compiler: gcc }
        clang: { compiler: clang }
    steps:
      - task: Dejafail@0
        inputs:
          mode: collect
          run: make test CC=$(compiler)
          timeout: 30m
          fact: compiler=$(compiler)

  - job: Publish
    dependsOn: Test
    condition: succeededOrFailed()
    steps:
      - task: Dejafail@0
        inputs:
          mode: publish
