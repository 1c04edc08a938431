import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runNode } from '../cli.js';
import { workspace } from '../workspace.js';
import { BUILD_ID } from './state.js';

const ESCAPES = { '%0D': '\r', '%0A': '\n', '%5D': ']', '%3B': ';', '%AZP25': '%' };
const decode = (text) => text.replace(/%(?:0D|0A|5D|3B|AZP25)/g, (code) => ESCAPES[code]);
const envName = (name) => name.replace(/[. ]/g, '_').toUpperCase();

/** The commands that an agent would find in a step's output, as { name, properties, data }. */
export function agentCommands(output) {
  return output.split(/\r\n?|\n/).flatMap((line) => {
    const [, name, properties = '', data] = /##vso\[([^\] ]+)(?: ([^\]]*))?\](.*)/s.exec(line) ?? [];
    const pairs = [...properties.matchAll(/(\w+)=([^;]*)/g)].map(([, key, value]) => [key, decode(value)]);
    return name ? [{ name, properties: Object.fromEntries(pairs), data: decode(data) }] : [];
  });
}

/**
 * A job that has begun, in a new build or in `build`. The other options describe a new build (see `addBuild`), whose
 * pull request is added to Azure Repos if it is new. `files` fill the workspace.
 */
export function startJob(
  azure,
  { build, name = 'Test', stage, attempt = 1, files, dir = workspace(files), ...rest } = {},
) {
  const { pull } = rest;
  const id = azure.build(BUILD_ID) ? undefined : BUILD_ID;
  const inBuild = build ?? azure.addBuild({ id, status: 'inProgress', finishTime: undefined, ...rest });
  if (pull && !azure.pulls.some(({ number }) => number === pull.number)) azure.addPull(pull);
  const job = azure.addJob(inBuild, { name, stage, attempt, state: 'inProgress', result: null });
  return Object.assign(job, { dir, temp: workspace(), step: (fields) => azure.addStep(job, fields) });
}

function jobStatus({ build, record }) {
  const results = build.records.filter(({ parentId }) => parentId === record.id).map(({ result }) => result);
  if (results.includes('failed')) return 'Failed';
  return results.includes('succeededWithIssues') ? 'SucceededWithIssues' : 'Succeeded';
}

/** Ends the job, and its build if no other job of it runs. */
export function finishJob(azure, job) {
  const status = jobStatus(job);
  Object.assign(job.record, { state: 'completed', result: status[0].toLowerCase() + status.slice(1) });
  if (job.build.records.some(({ state }) => state !== 'completed')) return;
  Object.assign(job.build, { status: 'completed', result: job.record.result, finishTime: azure.now() });
}

function jobVariables(azure, job) {
  const { build, record } = job;
  const { id, type } = azure.repository;
  const onGitHub = type !== 'TfsGit';
  const pull = build.triggerInfo?.['pr.number'];
  return {
    TF_BUILD: 'True',
    'Agent.IsSelfHosted': '0',
    'Agent.JobStatus': jobStatus(job),
    'Agent.MachineName': 'agent-04',
    'Agent.TempDirectory': job.temp,
    'Build.BuildId': build.id,
    'Build.DefinitionName': build.definition.name,
    'Build.Reason': build.reason[0].toUpperCase() + build.reason.slice(1),
    'Build.Repository.ID': id,
    'Build.Repository.Name': onGitHub ? id : 'roads',
    'Build.Repository.Provider': type,
    'Build.Repository.Uri': onGitHub
      ? `https://github.com/${id}`
      : `${azure.url.replace('//', '//acme@')}/Road%20Works/_git/roads`,
    'Build.SourceBranch': build.sourceBranch,
    'Build.SourceVersion': build.sourceVersion,
    'Build.SourcesDirectory': job.dir,
    'System.CollectionUri': `${azure.url}/`,
    'System.DefaultWorkingDirectory': job.dir,
    'System.DefinitionId': build.definition.id,
    'System.JobAttempt': record.attempt,
    'System.JobDisplayName': record.name,
    'System.JobId': record.id,
    'System.PullRequest.IsFork': build.triggerInfo?.['pr.isFork'] ?? 'False',
    'System.StageDisplayName': job.stage,
    'System.TeamProject': azure.project,
    ...JSON.parse(build.parameters ?? '{}'),
    ...(pull && { 'System.PullRequest.PullRequestId': onGitHub ? 77_000_000 + Number(pull) : pull }),
    ...(pull && onGitHub && { 'System.PullRequest.PullRequestNumber': pull }),
  };
}

function endpointVariables(id, { url, scheme, parameters }) {
  const each = Object.entries(parameters).map(([name, value]) => [
    `ENDPOINT_AUTH_PARAMETER_${id}_${name.toUpperCase()}`,
    value,
  ]);
  return {
    [`ENDPOINT_URL_${id}`]: url,
    [`ENDPOINT_AUTH_${id}`]: JSON.stringify({ scheme, parameters }),
    [`ENDPOINT_AUTH_SCHEME_${id}`]: scheme,
    ...Object.fromEntries(each),
  };
}

/** Does what the agent does with each command. Files are read only now, as its queue may be that late. */
function obey(commands, azure, job, manifest) {
  const step = { result: 'Succeeded', errors: [], warnings: [], located: [], outputs: {}, summaries: [] };
  for (const { name, properties, data } of commands) {
    if (name === 'task.complete') step.result = properties.result;
    else if (name === 'task.uploadsummary') step.summaries.push(readFileSync(data, 'utf8'));
    else if (name === 'task.logissue' && ['error', 'warning'].includes(properties.type)) {
      step[`${properties.type}s`].push(data);
      if (properties.sourcepath) step.located.push({ ...properties, message: data });
    } else if (
      name === 'task.setvariable' &&
      manifest.restrictions.settableVariables.allowed.includes(properties.variable)
    ) {
      if (properties.isOutput === 'true') step.outputs[properties.variable] = data;
    } else if (name === 'artifact.upload' && !/["\\/:<>|*?]/.test(properties.artifactname)) {
      const names = readdirSync(data, { recursive: true }).filter((file) => statSync(join(data, file)).isFile());
      const files = Object.fromEntries(names.map((file) => [file, readFileSync(join(data, file))]));
      azure.addArtifact(job.build, { name: properties.artifactname, files });
    } else azure.violations.push(`the agent was told ${JSON.stringify({ name, properties, data })}`);
  }
  return step;
}

/**
 * Runs the unpacked task as the next step of `job`. Options: `inputs` by their names; `variables` and `secrets` by
 * theirs; `endpoints` by their ids; `hub`, the GitHub to talk to; `token: null` for no job token; `post: true`.
 */
export async function runTask({ folder, manifest }, azure, job, options = {}) {
  const { token = azure.token, hub, secrets = {}, endpoints = {} } = options;
  const inputs = { ...(hub && { githubApiUrl: hub.url }), ...options.inputs };
  const unknown = Object.keys(inputs).filter((name) => !manifest.inputs.some((input) => input.name === name));
  if (unknown.length > 0) throw new Error(`task.json has no input ${unknown}`);
  if (azure.repository.type !== 'TfsGit' && !hub) throw new Error('give `hub`, or the task would ask the real GitHub');

  const record = job.step({
    name: 'Dejafail',
    state: 'inProgress',
    result: null,
    log: null,
    task: { id: manifest.id },
  });
  const variables = { ...jobVariables(azure, job), 'System.TaskInstanceId': record.id, ...options.variables };
  const own = token && { SYSTEMVSSCONNECTION: { url: azure.url, scheme: 'OAuth', parameters: { AccessToken: token } } };
  // Keeps `mode: setup` and `run` away from this machine's core_pattern.
  const systemRoot = join(job.temp, 'system-root');
  mkdirSync(systemRoot, { recursive: true });
  const env = Object.fromEntries([
    ...Object.entries(variables).map(([name, value]) => [envName(name), String(value)]),
    ...Object.entries(secrets).map(([name, value]) => [`SECRET_${envName(name)}`, value]),
    ['VSTS_SECRET_VARIABLES', JSON.stringify(Object.keys(secrets))],
    ...manifest.inputs.map(({ name, defaultValue }) => [
      `INPUT_${envName(name)}`,
      [inputs[name] ?? defaultValue].flat().join('\n'),
    ]),
    ...Object.entries({ ...own, ...endpoints }).flatMap(([id, endpoint]) =>
      Object.entries(endpointVariables(id, endpoint)),
    ),
    ['DEJAFAIL_SYSTEM_ROOT', systemRoot],
  ]);

  const handlers = options.post ? manifest.postjobexecution : manifest.execution;
  const { target } = process.version.startsWith('v20.') ? handlers.Node20_1 : handlers.Node24;
  const ended = await runNode([join(folder, target)], { cwd: job.dir, env });
  const commands = agentCommands(`${ended.stdout}\n${ended.stderr}`);
  const step = obey(commands, azure, job, manifest);
  if (ended.code !== 0) step.result = 'Failed';
  const result = step.result[0].toLowerCase() + step.result.slice(1);
  Object.assign(record, { state: 'completed', result, log: azure.addLog(job.build, ended.stdout) });
  const report = step.outputs.report ? JSON.parse(readFileSync(step.outputs.report, 'utf8')) : null;
  return { ...ended, ...step, commands, report, summary: step.summaries.join('') };
}

/** A whole build of one job, whose test step failed if `log` or `files` are given. */
export async function runBuild(extension, azure, { log, task, ...options } = {}) {
  const job = startJob(azure, options);
  job.step({ result: log || options.files ? 'succeededWithIssues' : 'succeeded', log });
  const step = await runTask(extension, azure, job, task);
  finishJob(azure, job);
  return { ...step, build: job.build };
}
