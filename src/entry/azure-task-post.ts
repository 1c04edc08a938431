import { restoreMachine } from '../commands/setup.js';
import { connect } from './azure/connect.js';
import { runTask } from './azure/run-task.js';

await runTask(
  async (agent, print) => restoreMachine((await connect(agent, print, 'post')).host),
  () => false,
);
