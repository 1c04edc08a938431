import { camelCase, INPUTS, OUTPUTS } from '../../src/commands/ci/definitions.js';
import { AZURE_INPUTS } from '../../src/entry/azure/task-inputs.js';
import { TASK_ID } from '../../src/hosts/azure-pipelines/task-id.js';
import { VERSION } from '../../src/model/version.js';

/** The first agent with the Node20_1 handler. */
const MINIMUM_AGENT = '3.230.2';

/** Where the Action's description is not true on Azure Pipelines. */
const DIFFERENCES = {
  token: 'A GitHub token, from a secret variable, for a repository on GitHub. Azure Repos needs none.',
  outcome: 'How the tests ended: `success` or `failure`. Default: `failure` if an earlier step failed.',
  runId: 'The id of the build that `artifacts`, `jobLogs` and `mode: publish` read. Default: this build.',
  jobName:
    'Names this job in statuses, tallies and history. Needed only when two jobs of a stage have one display name, or one job has two steps that judge.',
  retentionDays: "Has no effect: the project's retention settings decide.",
};

const SHARED_NAMES = new RegExp(`\`(${Object.keys(INPUTS).join('|')})(?=[\`:])`, 'g');
const respell = (text) => text.replace(SHARED_NAMES, (_, name) => `\`${camelCase(name)}`);

const shared = Object.entries(INPUTS).map(([name, input]) => ({
  ...input,
  name: camelCase(name),
  description: DIFFERENCES[camelCase(name)] ?? respell(input.description),
}));
const own = Object.entries(AZURE_INPUTS).map(([name, input]) => ({ ...input, name }));

function typeOf({ name, kind, default: fallback }) {
  if (name === 'githubConnection') return 'connectedService:github:OAuth,OAuth2,PersonalAccessToken,Token';
  if (kind === 'list' || kind === 'script') return 'multiLine';
  // A check box or a list always has a value, so an input whose default depends on the machine is text.
  if (!fallback) return 'string';
  return { boolean: 'boolean', choice: 'pickList' }[kind] ?? 'string';
}

function toTaskInput(input) {
  const { name, group, choices, description } = input;
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const type = typeOf(input);
  return {
    name,
    type,
    label: (words[0].toUpperCase() + words.slice(1)).replace('Github', 'GitHub').replace('Junit', 'JUnit'),
    required: false,
    defaultValue: input.default ?? '',
    ...(group !== 'Step' && { groupName: group.toLowerCase() }),
    ...(type === 'pickList' && { options: Object.fromEntries(choices.map((choice) => [choice, choice])) }),
    helpMarkDown: description,
  };
}

function taskManifest() {
  const [Major, Minor, Patch] = VERSION.split('.').map((part) => Number.parseInt(part, 10));
  const groups = new Set(shared.map(({ group }) => group).filter((group) => group !== 'Step'));
  const handlers = (target) => ({ Node24: { target }, Node20_1: { target } });
  const outputs = Object.entries(OUTPUTS).map(([name, output]) => ({
    name: camelCase(name),
    description: respell(output.description),
  }));
  return {
    id: TASK_ID,
    name: 'Dejafail',
    friendlyName: 'Dejafail',
    description: 'Tells a red job whether its failure is new, from step logs, JUnit reports and core dumps.',
    helpMarkDown: 'Add it after the tests, with `condition: succeededOrFailed()`.',
    category: 'Test',
    visibility: ['Build'],
    runsOn: ['Agent'],
    author: 'Dejafail',
    version: { Major, Minor, Patch },
    minimumAgentVersion: MINIMUM_AGENT,
    instanceNameFormat: 'Dejafail $(mode)',
    groups: [...groups].map((group) => ({ name: group.toLowerCase(), displayName: group, isExpanded: false })),
    inputs: [...shared, ...own].map(toTaskInput),
    outputVariables: outputs,
    restrictions: { settableVariables: { allowed: outputs.map(({ name }) => name) } },
    execution: handlers('azure-task.mjs'),
    postjobexecution: handlers('azure-task-post.mjs'),
  };
}

function inputTable() {
  const rows = [...own, ...shared.filter(({ name }) => name in DIFFERENCES)].map((input) => {
    const name = `\`${input.name}\`${input.kind === 'list' ? ' (list)' : ''}`;
    return `| ${name} | ${input.default ? `\`${input.default}\`` : ''} | ${input.description} |`;
  });
  return ['| Input | Default | Meaning |', '| --- | --- | --- |', ...rows].join('\n');
}

export default function generate() {
  return [
    { path: 'azure/task/task.json', content: `${JSON.stringify(taskManifest(), null, 2)}\n` },
    { path: 'docs/azure.md', section: 'azure-inputs', content: inputTable() },
  ];
}
