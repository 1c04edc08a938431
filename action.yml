# Generated from src/commands/ci/definitions.ts by `npm run generate`.
name: Dejafail
description: Tells a red CI job whether its failure is new, from JUnit reports, logs and core dumps.
branding:
  icon: repeat
  color: red
inputs:
  mode:
    description: "`triage` judges this job and publishes the result. `setup` turns cores on before the tests. `collect`
      judges this job and only uploads its report. `publish` merges the collected reports and publishes them. `history`
      carries the store of past reports forward. Default: `triage`."
  token:
    description: The GitHub token that reads issues and publishes results.
    default: ${{ github.token }}
  fail-on:
    description: "The verdicts that fail the step, separated by commas. With `none` nothing fails it, not even bad rules or
      an internal error. Default: as each verdict and rule says."
  run:
    description: A shell command to run first, with cores on and its output kept. Its exit code is the `outcome`.
  timeout:
    description: How long `run` may take, such as `30m`. After that its processes are dumped and ended.
  job-name:
    description: Names this job in checks, tallies and history. Needed only when two steps of one job each judge tests.
  directory:
    description: "The folder of the checkout, in which evidence is looked for. Default: the workspace."
  junit:
    description: "Globs of JUnit reports. Default: found by content."
  logs:
    description: "Globs of logs. Default: found by name."
  cores:
    description: "Globs of core dumps. Default: found by content."
  backtraces:
    description: "Globs of saved gdb output. Default: found by content."
  binaries:
    description: Globs of the programs and libraries that dumped cores.
  outcome:
    description: "How the test step ended: `success` or `failure`. A failure that no evidence explains blocks."
  artifacts:
    description: Name patterns of artifacts to download and search for reports, logs, cores and binaries.
  job-logs:
    description: Name patterns of finished jobs whose logs are read as evidence.
  run-id:
    description: "The run that `artifacts`, `job-logs` and `mode: publish` read. Default: the run whose end started this
      one, or else this run."
  rules:
    description: "Rule files, folders or the names of packs. Default: `.github/dejafail.yml`, if it is there."
  issues:
    description: "A file of issues, as `gh issue list --json` prints them, or `none` to read no issues. Default: the
      repository's own issues."
  issue-requests:
    description: "How many requests a job may make to read issues. Raise it in one job to build the index of a large
      repository at once. Default: `23`."
  flaky-label:
    description: "The label with which a maintainer marks the cause in an issue as flaky. Default: `flaky`."
  tested-version:
    description: The tested version, as `VERSION` or `COMPONENT=VERSION`, where a component is a binary's file name.
  version-command:
    description: A command that prints the version of a crashed binary's installation.
  fact:
    description: Facts about this job that rules can test, as `KEY=VALUE`.
  repeats-are-retries:
    description: "Read a test that one JUnit file lists several times as attempts of one test. Default: `false`."
  retry-waives:
    description: "Whether a test that passed on retry is `flaky`. Default: `true`."
  sudo:
    description: "Use `sudo` to read root's cores, and to dump hung processes and daemons. Default: `false`."
  install-gdb:
    description: "Install gdb once a core is found. Default: only on a hosted machine."
  core-pattern:
    description: "Let `mode: setup` and `run` change the machine's `core_pattern`. Default: only on a hosted machine."
  debuginfod:
    description: "Let gdb download debug symbols. Default: `false`."
  delete-cores:
    description: "Delete each core once it is read. Default: `false`."
  core-budget:
    description: "How long gdb may take for all cores together. Those left unread block. Default: `10m`."
  check:
    description: "Publish the result as a check run or status. Default: `true`."
  check-name:
    description: "The check's name, to which the job's is added. Default: `Dejafail` and the workflow's name."
  comment:
    description: "Keep one comment on the pull request. Default: `true`."
  tally:
    description: "Which issues get a comment that counts their sightings: `quiet` for those matched by a rule or an equal
      fingerprint, `all` for every linked open issue, `off` for none. Default: `quiet`."
  quiet-spell:
    description: "How long a cause must have been away for its return to notify. Default: `14d`."
  reopen:
    description: "Reopen a closed issue when its failure is a `regression` on the default branch. Default: `true`."
  file-issues:
    description: "File an issue for each `new` cause on the default branch, at most three a run. Default: `false`."
  issue-labels:
    description: Labels for the issues that are filed.
  rerun:
    description: "In `mode: publish` for a finished run: re-run its failed jobs once, if all that blocks is `infra` or a
      test run cut short by a waived cause. Default: `false`."
  ignore-jobs:
    description: "In `mode: publish`: name patterns of jobs that may fail without leaving a report."
  dry-run:
    description: "Show what would be posted, and post nothing. Default: `false`."
  redact:
    description: Regular expressions for secrets, besides those that are found by their shape or variable name.
  upload-report:
    description: "Upload the report as an artifact, which history reads. `mode: collect` always does. Default: `true`."
  retention-days:
    description: "How many days the report's artifact is kept. Default: the repository's setting."
  api-timeout:
    description: "How long all requests of the step may take together, retries and waits for rate limits included. Default: `5m`."
  history:
    description: "Add what the store of past reports shows about each failure, if there is a store. Default: `true`."
  history-max-reports:
    description: "How many reports one run of `mode: history` downloads. Default: `500`."
  matrix:
    description: Leave this to its default. It names the legs of a matrix.
    default: ${{ toJSON(matrix) }}
  job-id:
    description: Leave this to its default. It ties a report to its job.
    default: ${{ job.check_run_id }}
  job-status:
    description: Leave this to its default. It is the `outcome` when an earlier step failed the job.
    default: ${{ job.status }}
  job-workflow:
    description: Leave this to its default. It shows a job of a reusable workflow.
    default: ${{ job.workflow_ref }}
outputs:
  ok:
    description: "`true` if nothing blocks, else `false`. Under `fail-on: none` it is always `true`."
  headline:
    description: The result in a few words, such as `2 new, 5 known`.
  new:
    description: How many causes are `new`.
  regression:
    description: How many causes are `regression`.
  infra:
    description: How many causes are `infra`.
  known:
    description: How many causes are `known`.
  expected:
    description: How many causes are `expected`.
  flaky:
    description: How many causes are `flaky`.
  worth-rerun:
    description: "`true` if all that blocks is `infra` or a test run cut short by a waived cause."
  report:
    description: The path of the JSON report.
  dashboard:
    description: "In `mode: history`: the path of the HTML dashboard."
runs:
  using: node24
  main: dist/action.js
  post: dist/action-post.js
