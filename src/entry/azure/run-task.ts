import { EOL } from 'node:os';
import { type Agent, takeAgent } from '../../hosts/azure-pipelines/agent.js';
import { loggingCommand, type Print } from '../../hosts/azure-pipelines/logging-commands.js';
import { messageOf } from '../../model/errors.js';
import { createRedactor } from '../../redact/redactor.js';
import { INPUT_NAMES } from './task-inputs.js';

const print: Print = (line) => void process.stdout.write(line + EOL);

/** Waits for the log to be written, and for nothing else: a request past its deadline may still be open. */
function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

/** Runs `work` on this agent, and ends the process. An error fails the step only if it `blocks`. */
export async function runTask(
  work: (agent: Agent, print: Print) => Promise<void>,
  blocks: (agent: Agent) => boolean,
): Promise<void> {
  const agent = takeAgent(process.env, INPUT_NAMES);
  const fail = (error: unknown): void => {
    const message = `Dejafail failed: ${createRedactor({ secrets: agent.secrets })(messageOf(error))}`;
    const [type, result] = blocks(agent) ? ['error', 'Failed'] : ['warning', 'SucceededWithIssues'];
    // A command that the step runs may have left a line open.
    print('');
    print(loggingCommand('task.logissue', { type }, message));
    print(loggingCommand('task.complete', { result }, ''));
    exit(blocks(agent) ? 1 : 0);
  };
  process.on('uncaughtException', fail);
  await work(agent, print).then(() => exit(0), fail);
}
