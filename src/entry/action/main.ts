import { getInput } from '@actions/core';
import { readInputs } from '../../commands/ci/inputs.js';
import { runStep } from '../../commands/ci/run-step.js';
import type { ArtifactThread } from '../../hosts/github-actions/artifact-thread.js';
import { connect } from './connect.js';

/** An action is given these, and a `run:` step is not. Neither are the commands that we run. */
const ONLY_FOR_ACTIONS = /^(?:INPUT_|ACTIONS_(?:RUNTIME|RESULTS|CACHE)_)/;

export async function runMain(thread: ArtifactThread | string): Promise<void> {
  const env = { ...process.env };
  const defaults: Record<string, string> = {
    outcome: ['failure', 'cancelled'].includes(getInput('job-status')) ? 'failure' : '',
    // Where no upload can work, a warning on every run would be noise.
    'upload-report': typeof thread === 'string' ? 'false' : '',
  };
  const inputs = readInputs((name) => getInput(name) || (defaults[name] ?? ''));
  const { host, tracker } = await connect(inputs, env, thread);
  for (const name of Object.keys(env)) if (ONLY_FOR_ACTIONS.test(name)) delete process.env[name];

  if (!tracker && inputs.mode !== 'setup') {
    host.log.warning(
      "The `token` input is empty, so no issue is read and nothing is posted. Leave it out to use the job's own.",
    );
  }
  await runStep(inputs, host, tracker);
}
