import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defusingStream, loggingCommand } from '../../../src/hosts/azure-pipelines/logging-commands.js';
import { agentCommands } from '../../support/fake-azure/agent.js';

async function through(chunks) {
  const target = new PassThrough();
  const { stream } = defusingStream(target);
  const received = target.toArray();
  for (const chunk of chunks) stream.write(chunk);
  stream.end(() => target.end());
  return Buffer.concat(await received);
}

test('no way of cutting the output lets a command through, or changes anything else', async () => {
  const piece = fc.constantFrom('##vso[', '##VSO[', '#', 'vso', '[', 'task.complete]', '\0', '\u200b', 'é', '\n');
  const property = fc.asyncProperty(fc.array(piece), fc.integer({ min: 1, max: 7 }), async (pieces, size) => {
    const bytes = Buffer.from(pieces.join(''));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    const output = String(await through(chunks));
    expect(output.replace(/[^ -~\n]/g, '')).not.toMatch(/##vso\[/i);
    expect(output.replaceAll(' ', '')).toBe(pieces.join(''));
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('binary output passes unchanged', async () => {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  expect(await through([bytes])).toEqual(bytes);
});

test('text stays inside its command', () => {
  const text = 'a];type=error;%0A\r\n100%';
  expect(agentCommands(loggingCommand('task.logissue', { type: 'warning', sourcepath: text }, text))).toEqual([
    { name: 'task.logissue', properties: { type: 'warning', sourcepath: text }, data: text },
  ]);
});
