import { statSync } from 'node:fs';
import { createFailure, type Failure } from '../../model/failure.js';
import { baseName } from '../../model/text.js';
import { timeInName } from './dump-time.js';
import type { Interruption } from './options.js';
import { readBacktrace } from './read-backtrace.js';

function readDump(path: string): Failure[] {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const failures = readBacktrace({ path, name: baseName(path), size, modified: 0, named: true });
  for (const { crash } of failures) {
    if (crash) Object.assign(crash, { localBinary: crash.binary, time: timeInName(path) });
  }
  return failures;
}

/**
 * `failures` with the stacks of a command that we ended. Each hang ended the run early; where no stack could be had,
 * a failure of the job says so instead. The processes that only waited are listed under the first hang.
 */
export function withInterruption(failures: readonly Failure[], { reason, hung, waiting }: Interruption): Failure[] {
  const all = [...failures, ...hung.flatMap(readDump)];
  const hangs = all.filter(({ crash }) => crash?.hang);
  for (const hang of hangs) hang.stoppedRun = reason;
  const waiters = waiting
    .flatMap(readDump)
    .flatMap(({ crash, trace }) => (crash ? `\n\nWaiting for it:\n${trace}` : []));
  if (hangs[0]) hangs[0].trace += waiters.join('');
  else
    all.push(
      createFailure({
        source: 'job',
        message: reason.replace(/^./, (first) => first.toUpperCase()),
        stoppedRun: reason,
      }),
    );
  return all;
}
