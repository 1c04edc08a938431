import { runStep } from '../commands/ci/run-step.js';
import { chooseTracker } from './azure/choose-tracker.js';
import { connect } from './azure/connect.js';
import { publishForks } from './azure/publish-forks.js';
import { runTask } from './azure/run-task.js';

await runTask(
  async (agent, print) => {
    const context = await connect(agent, print, 'main');
    const { inputs, azure, host } = context;
    const tracker = inputs.mode === 'setup' || inputs.problems.length > 0 ? null : await chooseTracker(context);
    if (azure.forksOf.length > 0 && inputs.problems.length === 0) await publishForks(context, tracker);
    else await runStep(inputs, host, tracker);
  },
  (agent) => agent.input('failOn')?.toLowerCase() !== 'none',
);
