import { readInputs } from '../../commands/ci/inputs.js';
import { restoreMachine } from '../../commands/setup.js';
import { connect } from './connect.js';

export async function runPost(): Promise<void> {
  const inputs = readInputs((name) => (name === 'mode' ? 'setup' : ''));
  const { host } = await connect(inputs, process.env, 'the job is ending');
  await restoreMachine(host);
}
