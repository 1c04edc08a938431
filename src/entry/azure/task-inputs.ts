import { camelCase, INPUTS, type InputDefinition } from '../../commands/ci/definitions.js';
import { type Inputs, readInputs } from '../../commands/ci/inputs.js';
import { type Agent, isUnexpanded } from '../../hosts/azure-pipelines/agent.js';
import type { StepSelection } from '../../hosts/azure-pipelines/earlier-steps.js';

/** What the task takes besides the Action's inputs. */
export const AZURE_INPUTS = {
  steps: {
    group: 'Evidence',
    kind: 'list',
    description: 'Display names, or patterns of them, of the earlier steps that run tests. Default: every step.',
  },
  stepLogs: {
    group: 'Evidence',
    kind: 'choice',
    choices: ['failed', 'all', 'none'],
    default: 'failed',
    description: 'Which of those steps have their logs read: those that `failed`, `all` or `none`.',
  },
  githubConnection: {
    group: 'Publishing',
    kind: 'text',
    description: 'A GitHub service connection with a personal token or OAuth, in place of `token`.',
  },
  githubApiUrl: {
    group: 'Publishing',
    kind: 'text',
    description: "The address of GitHub's API. Default: from the repository's address.",
  },
  issueTracker: {
    group: 'Publishing',
    kind: 'choice',
    choices: ['auto', 'boards'],
    default: 'auto',
    description:
      'Where issues are kept: `auto` for beside the code, `boards` for Azure Boards even if the code is on GitHub.',
  },
  areaPath: {
    group: 'Publishing',
    kind: 'text',
    description: 'Read only the work items under this area, and file new ones in it. Default: the whole project.',
  },
  workItemType: {
    group: 'Publishing',
    kind: 'text',
    default: 'Bug',
    description: 'The type of the work items that are filed. The Basic process has no `Bug`: use `Issue`.',
  },
  defaultBranch: {
    group: 'Publishing',
    kind: 'text',
    description: "The repository's default branch. Default: asked of Azure DevOps.",
  },
  forksOf: {
    group: 'Publishing',
    kind: 'list',
    description:
      "In `mode: publish` on a schedule: the names or ids of the pipelines whose forks' builds are published.",
  },
} as const satisfies Record<string, InputDefinition>;

export const INPUT_NAMES = [...Object.keys(INPUTS).map(camelCase), ...Object.keys(AZURE_INPUTS)];

export interface AzureInputs {
  selection: StepSelection;
  githubConnection: string | null;
  githubApiUrl: string | null;
  useBoards: boolean;
  areaPath: string | null;
  workItemType: string;
  defaultBranch: string | null;
  forksOf: string[];
}

/** Like `readInputs`, it never throws: what is wrong is in `inputs.problems`. */
export function readTaskInputs(agent: Agent): { inputs: Inputs; azure: AzureInputs } {
  const inputs = readInputs((name) => {
    const value = agent.input(camelCase(name)) ?? '';
    return name === 'token' && isUnexpanded(value) ? '' : value;
  });
  inputs.problems = inputs.problems.map((problem) => problem.replace(/^[a-z-]+(?=:)/, camelCase));

  const list = (name: string): string[] =>
    (agent.input(name) ?? '').split(/[\r\n]/).flatMap((line) => line.trim() || []);
  function choice<Choice extends string>(
    name: string,
    { choices, default: fallback }: { choices: readonly Choice[]; default: Choice },
  ): Choice {
    const value = agent.input(name) ?? fallback;
    const chosen = choices.find((candidate) => candidate === value.toLowerCase());
    if (!chosen) inputs.problems.push(`${name}: "${value}" is not valid. Write one of: ${choices.join(', ')}.`);
    return chosen ?? fallback;
  }
  const azure: AzureInputs = {
    selection: { steps: list('steps'), logs: choice('stepLogs', AZURE_INPUTS.stepLogs) },
    githubConnection: agent.input('githubConnection'),
    githubApiUrl: agent.input('githubApiUrl'),
    useBoards: choice('issueTracker', AZURE_INPUTS.issueTracker) === 'boards',
    areaPath: agent.input('areaPath'),
    workItemType: agent.input('workItemType') ?? AZURE_INPUTS.workItemType.default,
    defaultBranch: agent.input('defaultBranch')?.replace(/^refs\/heads\//, '') ?? null,
    forksOf: list('forksOf'),
  };
  if (azure.forksOf.length > 0 && (inputs.mode !== 'publish' || inputs.runId)) {
    inputs.problems.push('forksOf: it needs `mode: publish`, and no `runId`.');
  }
  if (azure.githubApiUrl && !(/^https?:\/\//.test(azure.githubApiUrl) && URL.canParse(azure.githubApiUrl))) {
    inputs.problems.push(`githubApiUrl: "${azure.githubApiUrl}" is not valid. Write it like https://HOST/api/v3.`);
  }
  return { inputs, azure };
}
