import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { describe, expect, it } from 'vitest';
import { runAction } from '../support/action.js';
import { dumpCore, NULL_READ } from '../support/cores.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { workspace } from '../support/workspace.js';

const FAILED =
  '<testsuite><testcase classname="ring" name="wraps"><failure message="lost an item"/></testcase></testsuite>';
const PASSED = '<testsuite><testcase classname="ring" name="fills"/></testsuite>';
const reasons = (report) => report.incomplete.map(({ reason }) => reason);

describe('artifacts', () => {
  it.each([9001, 42])('give a core, its binary and a report from run %d', async (runId) => {
    const [hub, built] = [await startFakeGitHub(), workspace()];
    const { binary } = dumpCore({ dir: built, name: 'build/app', file: 'src/ring.c', source: NULL_READ });
    create({ sync: true, gzip: true, cwd: built, file: join(built, 'cores.tgz') }, ['build/app.core']);
    hub.addArtifact({
      runId,
      name: 'test-cores',
      files: { 'cores.tgz': readFileSync(join(built, 'cores.tgz')), 'junit.xml': FAILED },
    });
    hub.addArtifact({ runId, name: 'test-build', files: { 'bin/renamed': readFileSync(binary) } });
    hub.addArtifact({ runId, name: 'unrelated', files: { 'junit.xml': FAILED.replace('wraps', 'other') } });
    rmSync(binary);

    const inputs = { artifacts: 'test-*', ...(runId === 9001 ? {} : { 'run-id': String(runId) }) };
    const { code, report } = await runAction(hub, { dir: workspace({ 'src/ring.c': NULL_READ }), inputs });
    expect(code).toBe(1);
    expect(report.failures).toHaveLength(2);
    expect(report.failures.find(({ source }) => source === 'core')).toMatchObject({
      message: 'Segmentation fault at: return ring->head;',
      location: { path: 'src/ring.c', line: 3 },
    });
    const uploaded = hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report')).map(hub.filesOf);
    expect(uploaded.map(Object.keys)).toEqual([['report.json']]);
    expect(uploaded[0]['report.json']).toMatch(/#1 +drain \(\) at src\/ring.c:7/);
    expect(uploaded[0]['report.json']).not.toContain('hunter2');
  });

  it('block when one is damaged, and the rest are still read', async () => {
    const hub = await startFakeGitHub();
    hub.addArtifact({ name: 'test-1', zip: Buffer.from('PK and then nothing') });
    hub.addArtifact({ name: 'test-2', files: { 'junit.xml': PASSED } });
    const { code, report } = await runAction(hub, { inputs: { artifacts: ['test-*', 'cores'] } });
    expect([code, report.tests.total]).toEqual([1, 1]);
    expect(reasons(report)).toEqual([expect.stringContaining('Artifact test-1 was not read in full')]);
    expect(report.warnings).toContainEqual(expect.stringContaining('"cores" matches none'));
  });

  it('block when no pattern matches', async () => {
    const { code, report } = await runAction(await startFakeGitHub(), { inputs: { artifacts: 'tset-*' } });
    expect([code, reasons(report)]).toEqual([1, [expect.stringContaining('"tset-*" matches none')]]);
  });
});

describe('job logs', () => {
  it('give the failures of finished jobs, and block for one that still runs', async () => {
    const hub = await startFakeGitHub();
    const log =
      '2026-01-02T03:04:05.1234567Z --- FAIL: TestWrap (0.00s)\n2026-01-02T03:04:05.1234567Z     ring_test.go:9: lost an item\n2026-01-02T03:04:05.1234567Z FAIL\n';
    hub.addJob({ name: 'unit / go (1.24)', conclusion: 'failure', log });
    hub.addJob({ name: 'unit / slow', conclusion: null });
    hub.addJob({ name: 'lint', conclusion: 'failure', log: log.replace('TestWrap', 'TestOther') });
    const { report } = await runAction(hub, { inputs: { 'job-logs': 'unit*' } });
    expect(report.failures).toMatchObject([{ test: expect.stringContaining('TestWrap') }]);
    expect(reasons(report)).toEqual([expect.stringContaining('unit / slow is still running')]);
  });
});
