import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Wall time in milliseconds. The environment is empty but for `env`, since NODE_EXTRA_CA_CERTS alone doubles start-up. */
export function time({ command = process.execPath, args, env = {} }, output) {
  const descriptor = openSync(output, 'w');
  const start = performance.now();
  return new Promise((resolve, reject) => {
    spawn(command, args, { env, stdio: ['ignore', descriptor, 'inherit'] })
      .on('error', reject)
      .on('exit', () => {
        resolve(performance.now() - start);
        closeSync(descriptor);
      });
  });
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the two in turn, so that both meet the same load. `subject` is called anew for each run. */
export async function compare(baseline, subject, rounds, scratch) {
  const output = join(scratch, 'output');
  const times = [[], []];
  for (let round = 0; round <= rounds; round++) {
    const pair = [await time(baseline, output), await time(subject(), output)];
    // The first round only warms the page cache.
    if (round > 0) for (const side of [0, 1]) times[side].push(pair[side]);
  }
  const { args, env } = subject();
  const PEAK_FILE = join(scratch, 'peak');
  await time({ args: ['-r', here('peak-memory.cjs'), ...args], env: { ...env, PEAK_FILE } }, output);
  return {
    baseline: median(times[0]),
    time: median(times[1]),
    peakMiB: Number(readFileSync(PEAK_FILE, 'utf8')) / 1024,
    output: readFileSync(output, 'utf8'),
  };
}
