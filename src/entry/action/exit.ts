/** Waits for the log to be written, and for nothing else: a request past its deadline may still be open. */
export function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

/** The last resort for an error that nothing caught. What cannot be redacted is not shown. */
export async function exitAfterCrash(error: unknown, { blocks }: { blocks: boolean }): Promise<void> {
  const message = await import('../../redact/redactor.js').then(
    ({ createRedactor }) => createRedactor()(String(error)),
    () => 'its own files cannot be loaded',
  );
  const text = message.replaceAll('%', '%25').replace(/[\r\n]+/g, ' ');
  process.stdout.write(`\n::${blocks ? 'error' : 'warning'}::Dejafail failed: ${text}\n`);
  exit(blocks ? 1 : 0);
}
