import { readFailuresInText } from '../../src/evidence/logs/read-text.js';
import { createIdentifier } from '../../src/fingerprint/identify.js';
import { EMPTY_CONFIG } from '../../src/model/config.js';

/** A unittest failure. `name` makes it a cause of its own; `line` and `id` are noise. */
export function traceback({ name = 'fetch', line = 233, id = 'q7x81', test = 'test_single' } = {}) {
  return [
    `ERROR: ${test} (flow.tests.MergeTest)`,
    'Traceback (most recent call last):',
    `  File "/ci/ws/flow/leader.py", line ${line + 9}, in finish_task`,
    `    store.${name}(task_id)`,
    `  File "/ci/ws/flow/store.py", line ${line}, in ${name}`,
    '    raise MissingTask(task_id)',
    `flow.store.MissingTask: no task '${id}' in the store`,
  ].join('\n');
}

export const pasted = (text) => `Seen in CI:\n\n\`\`\`\n${text}\n\`\`\`\n`;

/** The first failure in `text`. `source` is the checked-out file that all its frames are in. */
export function failureIn(text, { config = EMPTY_CONFIG, source } = {}) {
  const [failure] = readFailuresInText(text);
  return { ...failure, ...createIdentifier(config, source && (() => source))(failure) };
}

export function question(failures, { ancestry = async () => null, named = null, config = EMPTY_CONFIG } = {}) {
  return { failures: failures.map((failure) => ({ failure, named })), config, ancestry };
}
