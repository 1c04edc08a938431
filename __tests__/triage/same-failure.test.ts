import { describe, expect, it } from 'vitest';
import { createFailure } from '../../src/model/failure.js';
import { printedCrash } from '../../src/traces/trace.js';
import { mergeSightings } from '../../src/triage/same-failure.js';
import { triageDir } from '../support/cli.js';
import { dumpCore } from '../support/cores.js';
import { captured } from '../support/logs.js';
import { workspace } from '../support/workspace.js';

const frames = (...names) => names.map((name, at) => ({ function: name, file: 'a.c', line: at + 1 }));
const junit = (fields) =>
  createFailure({ source: 'junit', test: 'tests.a.Store.test_x', message: 'KeyError: 1', type: 'KeyError', ...fields });
const logged = (fields, path = 'job.log') => ({
  ...junit({ test: 'tests/a.py::Store::test_x', ...fields }),
  source: 'log',
  evidence: { path, line: 1 },
});
const crashed = (source, names, signal = 'SIGSEGV') => {
  const crash = printedCrash({ signal, threads: [{ frames: frames(...names) }], privateText: source });
  return {
    ...logged({ test: null, type: signal, message: 'Segmentation fault', frames: frames(...names), crash }),
    source,
  };
};

describe('a failure seen twice', () => {
  it.each(['gtest', 'pytest', 'maven'])(
    "has one entry, with the log's fingerprint, from %s's report and log",
    async (tool) => {
      const triage = async (...names) =>
        (await triageDir(workspace(Object.fromEntries(names.map((name) => [name, captured(name)]))))).report.failures;
      const [both, log] = await Promise.all([triage(`${tool}.xml`, `${tool}.log`), triage(`${tool}.log`)]);
      expect(both.map(({ source }) => source)).toEqual(log.map(() => 'junit'));
      // gtest's log does not show where a message ends and the test's own output goes on.
      const fingerprints = (failures) =>
        failures
          .filter(({ test }) => test !== 'Store.Counts')
          .map(({ fingerprint }) => fingerprint)
          .sort();
      expect(fingerprints(both)).toEqual(fingerprints(log));
    },
  );

  it('has one entry as a core and in a log', async () => {
    const source = '#include <assert.h>\nstatic void check(int n) { assert(n > 0); }\nint main(void) { check(0); }\n';
    const dir = workspace({ 'job.log': "app: app.c:2: check: Assertion `n > 0' failed.\nAborted (core dumped)\n" });
    await dumpCore({ dir, source, name: 'app' });
    const { report } = await triageDir(dir, ['--logs', 'job.log', '--outcome', 'failure']);
    expect(report.failures.map((failure) => failure.source)).toEqual(['core']);
  });

  it('keeps what only the log knew', () => {
    expect(mergeSightings([junit(), logged({ stoppedRun: 'stopped' })])).toMatchObject([
      { source: 'junit', stoppedRun: 'stopped' },
    ]);
    const core = mergeSightings([
      { ...crashed('log', ['pop', 'main']), test: 'A.b', stoppedRun: 'died' },
      crashed('core', ['pop', 'main']),
    ]);
    expect(core).toMatchObject([{ source: 'core', test: 'A.b', stoppedRun: 'died' }]);
  });

  it("stays a retry's pass if the report says so", () => {
    expect(mergeSightings([junit({ passedOnRetry: true }), logged()])).toMatchObject([{ passedOnRetry: true }]);
  });

  it('has one entry in two logs', () => {
    expect(mergeSightings([logged({}, 'a.log'), logged({}, 'b.log')])).toHaveLength(1);
  });
});

describe('two failures stay two', () => {
  it.each([
    ['another exception', [junit(), logged({ type: 'OSError', message: 'OSError: no' })]],
    ['another place', [junit({ frames: frames('a') }), logged({ frames: [{ function: 'b', file: 'b.c', line: 9 }] })]],
    ['another message', [junit(), logged({ message: 'KeyError: 2' })]],
    ['another class', [junit(), logged({ test: 'tests/a.py::Shelf::test_x' })]],
    ['another parameter', [junit({ test: 'a.test_x[1]' }), logged({ test: 'a.py::test_x[2]' })]],
    ['a second way to fail in one log', [junit(), logged(), logged({ message: 'KeyError: 2' })]],
    ['another message after a pass on retry', [junit({ passedOnRetry: true }), logged({ message: 'KeyError: 2' })]],
    ['another message in another log', [logged({}, 'a.log'), logged({ message: 'KeyError: 2' }, 'b.log')]],
    ['two cases of a report', [junit(), junit()]],
    ['another crash', [crashed('core', ['pop', 'main']), crashed('log', ['push', 'main'])]],
    ['another signal', [crashed('core', ['pop']), crashed('log', ['pop'], 'SIGABRT')]],
  ])('%s', (_, failures) => {
    expect(mergeSightings(failures)).toHaveLength(2);
  });
});

it("drops a log's likeliest lines once anything else failed", () => {
  const guess = { ...logged({ test: null, message: 'error: no' }), source: 'job' };
  expect(mergeSightings([junit(), guess])).toHaveLength(1);
  expect(mergeSightings([junit({ passedOnRetry: true }), guess])).toHaveLength(2);
});
