// npm run bench -- [ROW...] [--scale 10] [--rounds 9] [--keep DIR]
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeIssues, writeLog, writeReports, writeWorkspace } from './inputs.mjs';
import { compare, here } from './measure.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '9' },
    keep: { type: 'string' },
  },
});
const scale = Number(values.scale);

const SMALL = { files: scale, cases: 200, failures: 3, outputLines: 0 };
const LARGE = { files: 200 * scale, cases: 500, failures: 5, outputLines: 1 };
const HUGE = { files: 1, cases: 2000 * scale, failures: 20 * scale, outputLines: 1250 };

const streaming = (files) => ({ args: [here('stream.mjs'), ...files] });
const triage = (dir, ...flags) => ({ args: [here('../../dist/cli.js'), 'triage', dir, '--json', ...flags] });

function reportsRow(shape) {
  return (dir) => ({
    baseline: streaming(writeReports(dir, shape)),
    subject: () => triage(dir),
    check: (output) =>
      assert.equal(JSON.parse(output).failures.filter((f) => f.location).length, shape.files * shape.failures),
  });
}

/** Each row writes its input, and says what to time against what, and how to tell that the answer is right. */
const ROWS = {
  small: ['200 cases', 'streaming', reportsRow(SMALL)],
  large: ['100,000 cases, 1,000 failures', 'streaming', reportsRow(LARGE)],
  huge: ['One 304 MB report', 'streaming', reportsRow(HUGE)],
  log: [
    'A 1 GB log against 200 rules',
    'streaming',
    (dir) => ({
      baseline: streaming(writeLog(dir, 1e9 * scale)),
      subject: () => triage(dir),
      check: (output) => assert.equal(JSON.parse(output).failures[0].rule, 'trouble-199'),
    }),
  ],
  issues: [
    '1,000 failures against 5,000 issues',
    'the run without issues',
    (dir) => {
      const traces = [];
      writeReports(dir, LARGE, traces);
      const issues = writeIssues(dir, 5000 * scale, traces);
      return {
        baseline: triage(dir),
        subject: () => triage(dir, '--issues', issues),
        check: (output) => assert.equal(JSON.parse(output).failures.filter((f) => f.issue).length, 100 * scale),
      };
    },
  ],
  find: [
    'A workspace of 200,000 files',
    '`find`',
    (dir) => {
      writeWorkspace(dir, 200_000 * scale);
      writeReports(dir, SMALL);
      return {
        baseline: { command: 'find', args: [dir], env: { PATH: process.env.PATH } },
        subject: () => triage(dir),
        check: (output) => assert.equal(JSON.parse(output).tests.total, 200 * scale),
      };
    },
  ],
};

const unknown = positionals.filter((name) => !(name in ROWS));
assert.ok(unknown.length === 0, `no row is named ${unknown}; the rows are ${Object.keys(ROWS).join(', ')}`);
assert.ok(existsSync(here('../../dist/cli.js')), 'run `npm run bundle` first');

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, median of ${values.rounds}, scale ${scale}\n`,
);
console.log('| Input | Against | Baseline | Dejafail | Ratio | Peak memory |\n|---|---|--:|--:|--:|--:|');
const scratch = values.keep ?? mkdtempSync(join(tmpdir(), 'dejafail-bench-'));
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
    const [title, against, prepare] = ROWS[name];
    const dir = join(scratch, name);
    mkdirSync(dir, { recursive: true });
    const { baseline, subject, check, stop } = await prepare(dir);
    const result = await compare(baseline, subject, Number(values.rounds), scratch);
    await stop?.();
    check(result.output);
    const figures = [
      `${result.baseline.toFixed(0)} ms`,
      `${result.time.toFixed(0)} ms`,
      `${(result.time / result.baseline).toFixed(1)}×`,
    ];
    console.log(`| ${[title, against, ...figures, `${result.peakMiB.toFixed(0)} MiB`].join(' | ')} |`);
    if (!values.keep) rmSync(dir, { recursive: true });
  }
} finally {
  if (!values.keep) rmSync(scratch, { recursive: true, force: true });
}
