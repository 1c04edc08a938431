import { messageOf } from '../../model/errors.js';
import { createRedactor } from '../../redact/redactor.js';

/** Waits for the log to be written, and for nothing else: a request past its deadline may still be open. */
export function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

/** The last resort for an error that nothing caught. It needs no module that might be the one that failed to load. */
export function exitAfterCrash(error: unknown, { blocks }: { blocks: boolean }): void {
  const text = createRedactor()(messageOf(error))
    .replaceAll('%', '%25')
    .replace(/[\r\n]+/g, ' ');
  process.stdout.write(`\n::${blocks ? 'error' : 'warning'}::Dejafail failed: ${text}\n`);
  exit(blocks ? 1 : 0);
}
