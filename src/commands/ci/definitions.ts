const MODES = ['triage', 'setup', 'collect', 'publish', 'history'] as const;

export interface InputDefinition {
  /** `list` is one value a line; `script` is free text of several lines. */
  kind: 'text' | 'script' | 'list' | 'boolean' | 'choice' | 'number' | 'duration';
  /** One or two sentences of Markdown, true of both hosts. */
  description: string;
  /** What an empty input means. */
  default?: string;
  choices?: readonly string[];
  /** The heading under which the docs list it. */
  group: 'Step' | 'Evidence' | 'Verdicts' | 'Cores' | 'Publishing' | 'History';
}

/** The inputs of the Action and of the Azure task, which spells them in camelCase. */
export const INPUTS = {
  mode: {
    group: 'Step',
    kind: 'choice',
    choices: MODES,
    default: 'triage',
    description:
      '`triage` judges this job and publishes the result. `setup` turns cores on before the tests. `collect` judges this job and only uploads its report. `publish` merges the collected reports and publishes them. `history` carries the store of past reports forward.',
  },
  token: {
    group: 'Step',
    kind: 'text',
    description: 'The GitHub token that reads issues and publishes results.',
  },
  'fail-on': {
    group: 'Step',
    kind: 'text',
    description:
      'The verdicts that fail the step, separated by commas. With `none` nothing fails it, not even bad rules or an internal error. Default: as each verdict and rule says.',
  },
  run: {
    group: 'Step',
    kind: 'script',
    description: 'A shell command to run first, with cores on and its output kept. Its exit code is the `outcome`.',
  },
  timeout: {
    group: 'Step',
    kind: 'duration',
    description: 'How long `run` may take, such as `30m`. After that its processes are dumped and ended.',
  },
  'job-name': {
    group: 'Step',
    kind: 'text',
    description:
      'Names this job in checks, tallies and history. Needed only when two steps of one job each judge tests.',
  },
  directory: {
    group: 'Evidence',
    kind: 'text',
    description: 'The folder of the checkout, in which evidence is looked for. Default: the workspace.',
  },
  junit: { group: 'Evidence', kind: 'list', description: 'Globs of JUnit reports. Default: found by content.' },
  logs: { group: 'Evidence', kind: 'list', description: 'Globs of logs. Default: found by name.' },
  cores: { group: 'Evidence', kind: 'list', description: 'Globs of core dumps. Default: found by content.' },
  backtraces: {
    group: 'Evidence',
    kind: 'list',
    description: 'Globs of saved gdb output. Default: found by content.',
  },
  binaries: { group: 'Evidence', kind: 'list', description: 'Globs of the programs and libraries that dumped cores.' },
  outcome: {
    group: 'Evidence',
    kind: 'text',
    description: 'How the test step ended: `success` or `failure`. A failure that no evidence explains blocks.',
  },
  artifacts: {
    group: 'Evidence',
    kind: 'list',
    description: 'Name patterns of artifacts to download and search for reports, logs, cores and binaries.',
  },
  'job-logs': {
    group: 'Evidence',
    kind: 'list',
    description: 'Name patterns of finished jobs whose logs are read as evidence.',
  },
  'run-id': {
    group: 'Evidence',
    kind: 'text',
    description:
      'The run that `artifacts`, `job-logs` and `mode: publish` read. Default: the run whose end started this one, or else this run.',
  },
  rules: {
    group: 'Verdicts',
    kind: 'list',
    description: 'Rule files, folders or the names of packs. Default: `.github/dejafail.yml`, if it is there.',
  },
  issues: {
    group: 'Verdicts',
    kind: 'text',
    description:
      "A file of issues, as `gh issue list --json` prints them, or `none` to read no issues. Default: the repository's own issues.",
  },
  'issue-requests': {
    group: 'Verdicts',
    kind: 'number',
    default: '23',
    description:
      'How many requests a job may make to read issues. Raise it in one job to build the index of a large repository at once.',
  },
  'flaky-label': {
    group: 'Verdicts',
    kind: 'text',
    default: 'flaky',
    description: 'The label with which a maintainer marks the cause in an issue as flaky.',
  },
  'tested-version': {
    group: 'Verdicts',
    kind: 'list',
    description: "The tested version, as `VERSION` or `COMPONENT=VERSION`, where a component is a binary's file name.",
  },
  'version-command': {
    group: 'Verdicts',
    kind: 'text',
    description: "A command that prints the version of a crashed binary's installation.",
  },
  fact: { group: 'Verdicts', kind: 'list', description: 'Facts about this job that rules can test, as `KEY=VALUE`.' },
  'repeats-are-retries': {
    group: 'Verdicts',
    kind: 'boolean',
    default: 'false',
    description: 'Read a test that one JUnit file lists several times as attempts of one test.',
  },
  'retry-waives': {
    group: 'Verdicts',
    kind: 'boolean',
    default: 'true',
    description: 'Whether a test that passed on retry is `flaky`.',
  },
  sudo: {
    group: 'Cores',
    kind: 'boolean',
    default: 'false',
    description: "Use `sudo` to read root's cores, and to dump hung processes and daemons.",
  },
  'install-gdb': {
    group: 'Cores',
    kind: 'boolean',
    description: 'Install gdb once a core is found. Default: only on a hosted machine.',
  },
  'core-pattern': {
    group: 'Cores',
    kind: 'boolean',
    description: "Let `mode: setup` and `run` change the machine's `core_pattern`. Default: only on a hosted machine.",
  },
  debuginfod: {
    group: 'Cores',
    kind: 'boolean',
    default: 'false',
    description: 'Let gdb download debug symbols.',
  },
  'delete-cores': {
    group: 'Cores',
    kind: 'boolean',
    default: 'false',
    description: 'Delete each core once it is read.',
  },
  'core-budget': {
    group: 'Cores',
    kind: 'duration',
    default: '10m',
    description: 'How long gdb may take for all cores together. Those left unread block.',
  },
  check: {
    group: 'Publishing',
    kind: 'boolean',
    default: 'true',
    description: 'Publish the result as a check run or status.',
  },
  'check-name': {
    group: 'Publishing',
    kind: 'text',
    description: "The check's name, to which the job's is added. Default: `Dejafail` and the workflow's name.",
  },
  comment: {
    group: 'Publishing',
    kind: 'boolean',
    default: 'true',
    description: 'Keep one comment on the pull request.',
  },
  tally: {
    group: 'Publishing',
    kind: 'choice',
    choices: ['quiet', 'all', 'off'],
    default: 'quiet',
    description:
      'Which issues get a comment that counts their sightings: `quiet` for those matched by a rule or an equal fingerprint, `all` for every linked open issue, `off` for none.',
  },
  'quiet-spell': {
    group: 'Publishing',
    kind: 'duration',
    default: '14d',
    description: 'How long a cause must have been away for its return to notify.',
  },
  reopen: {
    group: 'Publishing',
    kind: 'boolean',
    default: 'true',
    description: 'Reopen a closed issue when its failure is a `regression` on the default branch.',
  },
  'file-issues': {
    group: 'Publishing',
    kind: 'boolean',
    default: 'false',
    description: 'File an issue for each `new` cause on the default branch, at most three a run.',
  },
  'issue-labels': { group: 'Publishing', kind: 'list', description: 'Labels for the issues that are filed.' },
  rerun: {
    group: 'Publishing',
    kind: 'boolean',
    default: 'false',
    description:
      'In `mode: publish` for a finished run: re-run its failed jobs once, if all that blocks is `infra` or a test run cut short by a waived cause.',
  },
  'ignore-jobs': {
    group: 'Publishing',
    kind: 'list',
    description: 'In `mode: publish`: name patterns of jobs that may fail without leaving a report.',
  },
  'dry-run': {
    group: 'Publishing',
    kind: 'boolean',
    default: 'false',
    description: 'Show what would be posted, and post nothing.',
  },
  redact: {
    group: 'Publishing',
    kind: 'list',
    description: 'Regular expressions for secrets, besides those that are found by their shape or variable name.',
  },
  'upload-report': {
    group: 'Publishing',
    kind: 'boolean',
    default: 'true',
    description: 'Upload the report as an artifact, which history reads. `mode: collect` always does.',
  },
  'retention-days': {
    group: 'Publishing',
    kind: 'number',
    description: "How many days the report's artifact is kept. Default: the repository's setting.",
  },
  'api-timeout': {
    group: 'Publishing',
    kind: 'duration',
    default: '5m',
    description: 'How long all requests of the step may take together, retries and waits for rate limits included.',
  },
  history: {
    group: 'History',
    kind: 'boolean',
    default: 'true',
    description: 'Add what the store of past reports shows about each failure, if there is a store.',
  },
  'history-max-reports': {
    group: 'History',
    kind: 'number',
    default: '500',
    description: 'How many reports one run of `mode: history` downloads.',
  },
} as const satisfies Record<string, InputDefinition>;

const causesThatAre = (verdict: string): { description: string } => ({
  description: `How many causes are \`${verdict}\`.`,
});

export const OUTPUTS = {
  ok: { description: '`true` if nothing blocks, else `false`. Under `fail-on: none` it is always `true`.' },
  headline: { description: 'The result in a few words, such as `2 new, 5 known`.' },
  new: causesThatAre('new'),
  regression: causesThatAre('regression'),
  infra: causesThatAre('infra'),
  known: causesThatAre('known'),
  expected: causesThatAre('expected'),
  flaky: causesThatAre('flaky'),
  'worth-rerun': { description: '`true` if all that blocks is `infra` or a test run cut short by a waived cause.' },
  report: { description: 'The path of the JSON report.' },
  dashboard: { description: 'In `mode: history`: the path of the HTML dashboard.' },
} as const;

export type OutputName = keyof typeof OUTPUTS;

/** `fail-on` gives `failOn`. */
export function camelCase(name: string): string {
  return name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
