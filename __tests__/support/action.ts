import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT, runNode } from './cli.js';
import { FORK, runJson } from './fake-github/actions.js';
import { runtimeToken } from './fake-github/artifact-service.js';
import { workspace } from './workspace.js';

/** What GITHUB_SHA is on a pull request: a merge commit that nobody sees. */
export const MERGE_COMMIT = 'e'.repeat(40);
const COMMANDS =
  'add-mask|add-path|debug|echo|endgroup|error|group|notice|save-state|set-env|set-output|stop-commands|warning';

/** The commands that GitHub's runner would find in a step's output, as { name, properties, message }. */
export function runnerCommands(output) {
  const decode = (text) => text.replace(/%(25|0A|0D|3A|2C)/g, decodeURIComponent);
  const commands = [];
  let resume = null;
  for (const line of output.split(/\r\n?|\n/)) {
    const names = resume ?? COMMANDS;
    const found = new RegExp(`^\\s*::(${names})(?: (.*?))?::(.*)`, 'i').exec(line);
    const [, name, properties = '', message] =
      found ?? new RegExp(`##\\[(${names})(?: (.*?))?\\](.*)`, 'i').exec(line) ?? [];
    if (!name) continue;
    const pairs = [...properties.matchAll(/(\w+)=([^,]*)/g)].map(([, key, value]) => [key, decode(value)]);
    if (!resume) commands.push({ name, properties: Object.fromEntries(pairs), message: decode(message) });
    resume = name === 'stop-commands' ? message : null;
  }
  return commands;
}

function readKeyValueFile(path) {
  const entries = readFileSync(path, 'utf8').matchAll(/^([\w-]+)(?:=(.*)|<<(.+)\n([\s\S]*?)\n\3)$/gm);
  return Object.fromEntries([...entries].map(([, name, value, , text]) => [name, value ?? text]));
}

function describeEvent(hub, run, { pullRequest, upstream }) {
  const repository = { id: 1, full_name: hub.repository, default_branch: hub.defaultBranch };
  const env = { GITHUB_SHA: run.commit, GITHUB_REF: `refs/heads/${run.branch}`, GITHUB_REF_NAME: run.branch };
  if (run.event === 'workflow_run')
    return [env, { repository, workflow_run: runJson(hub, hub.runs.get(Number(upstream))) }];
  if (run.event === 'merge_group') {
    return [
      env,
      { repository, merge_group: { head_sha: run.commit, head_ref: env.GITHUB_REF, base_ref: 'refs/heads/main' } },
    ];
  }
  if (!run.event.startsWith('pull_request')) return [env, { repository }];
  const head = { sha: run.commit, ref: run.branch, repo: run.fork ? { id: 2, full_name: FORK } : repository };
  return [
    { GITHUB_SHA: MERGE_COMMIT, GITHUB_REF: `refs/pull/${pullRequest}/merge`, GITHUB_HEAD_REF: run.branch },
    { repository, pull_request: { number: pullRequest, head, base: { ref: hub.defaultBranch, repo: repository } } },
  ];
}

/**
 * Runs the built Action as the runner would, against `hub`. Options:
 * - `dir`: the workspace. `inputs`: by their names; a list is an array. `env`: more variables.
 * - `runId`, `attempt`, `workflow`, `job`, `jobId`, `matrix`, `commit`, `branch`, `fork`, `actor`, `event`.
 * - `pullRequest`: its number; it is added to `hub` if it is new. `upstream`: the id of the run whose end started this.
 * - `temp`: give two steps the same folder to put them in one job. `post: true` runs the post step.
 */
export async function runAction(hub, options = {}) {
  const { dir = workspace(), temp = workspace(), inputs = {}, runId = 9001, pullRequest, upstream } = options;
  const event = options.event ?? (pullRequest ? 'pull_request' : upstream ? 'workflow_run' : 'push');
  const { attempt = 1, workflow = 'CI', commit = 'a'.repeat(40), fork = false, actor, job = 'test' } = options;
  const branch = options.branch ?? (pullRequest ? 'topic' : hub.defaultBranch);
  const run = hub.addRun({ id: runId, attempt, workflow, event, commit, branch, fork, actor, status: 'in_progress' });
  if (pullRequest && !hub.issue(pullRequest)) {
    hub.addPull({ number: pullRequest, head: commit, branch, headRepository: fork ? FORK : hub.repository });
  }
  const [eventEnv, payload] = describeEvent(hub, run, options);
  const files = workspace({ output: '', summary: '', state: '', env: '' });
  writeFileSync(join(files, 'event.json'), JSON.stringify(payload));
  // Keeps `mode: setup` and `run` away from this machine's core_pattern.
  const systemRoot = join(temp, 'system-root');
  mkdirSync(systemRoot, { recursive: true });

  const metadata = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
  const unknown = Object.keys(inputs).filter((name) => !metadata.inputs[name]);
  if (unknown.length > 0) throw new Error(`action.yml has no input ${unknown}`);
  const contexts = {
    'github.token': hub.token,
    'toJSON(matrix)': JSON.stringify(options.matrix ?? null, null, 2),
    'job.check_run_id': options.jobId ?? '',
    'job.workflow_ref': options.jobWorkflow ?? '',
    'job.status': options.jobStatus ?? 'success',
  };
  const inputEnv = Object.entries(metadata.inputs).map(([name, input]) => {
    const fallback = String(input.default ?? '').replace(/\$\{\{ (.*?) \}\}/, (_, context) => contexts[context]);
    return [`INPUT_${name.toUpperCase()}`, [inputs[name] ?? fallback].flat().join('\n')];
  });

  const env = {
    ...Object.fromEntries(inputEnv),
    ...eventEnv,
    GITHUB_ACTIONS: 'true',
    GITHUB_API_URL: hub.url,
    GITHUB_SERVER_URL: hub.serverUrl,
    GITHUB_REPOSITORY: hub.repository,
    GITHUB_ACTOR: actor ?? (fork ? 'outsider' : 'maintainer'),
    GITHUB_WORKFLOW: workflow,
    GITHUB_RUN_ID: String(runId),
    GITHUB_RUN_ATTEMPT: String(attempt),
    GITHUB_JOB: job,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: join(files, 'event.json'),
    GITHUB_WORKSPACE: dir,
    GITHUB_OUTPUT: join(files, 'output'),
    GITHUB_STEP_SUMMARY: join(files, 'summary'),
    GITHUB_STATE: join(files, 'state'),
    GITHUB_ENV: join(files, 'env'),
    RUNNER_TEMP: temp,
    RUNNER_NAME: 'GitHub Actions 2',
    RUNNER_ENVIRONMENT: 'github-hosted',
    ACTIONS_RESULTS_URL: hub.origin,
    ACTIONS_RUNTIME_TOKEN: runtimeToken(runId),
    DEJAFAIL_SYSTEM_ROOT: systemRoot,
    ...options.env,
  };
  const result = await runNode([join(ROOT, metadata.runs[options.post ? 'post' : 'main'])], { cwd: dir, env });
  run.status = 'completed';

  const outputs = readKeyValueFile(env.GITHUB_OUTPUT);
  const commands = runnerCommands(`${result.stdout}\n${result.stderr}`);
  return {
    ...result,
    env,
    outputs,
    commands,
    warnings: commands.filter(({ name }) => name === 'warning').map(({ message }) => message),
    summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8'),
    report: outputs.report && existsSync(outputs.report) ? JSON.parse(readFileSync(outputs.report, 'utf8')) : null,
  };
}
