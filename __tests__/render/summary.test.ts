import { expect, test } from 'vitest';
import { adoptedIn } from '../../src/link/adoption.js';
import { MAX_ANNOTATIONS, toAnnotations } from '../../src/render/annotations.js';
import { conclusionOf, renderSummary } from '../../src/render/summary.js';
import { applyFailOn } from '../../src/triage/fail-on.js';
import { mergeReports } from '../../src/triage/merge/merge.js';
import { fingerprint, issueRef, knownFailure } from '../support/publishing.js';
import { aReport, aReportedFailure, aRun } from '../support/report.js';

const links = {
  file: (path, line) => `https://example.com/${path}#L${line}`,
  newIssue: ({ title, body }) => `https://example.com/new?${new URLSearchParams({ title, body })}`,
};
const summaryOf = (report, maxBytes = 65_535) => renderSummary(report, { maxBytes, links });
const formsIn = (markdown) =>
  [...markdown.matchAll(/\[File this\]\((.*?)\)/g)].map(([, url]) => new URL(url).searchParams);

test('opens with the counts and what blocks, then lists new causes before known ones', () => {
  const flaky = knownFailure(3, { verdict: 'flaky', blocking: false, reason: 'it is labelled flaky' });
  const summary = summaryOf(aReport({ failures: [flaky, knownFailure(2), aReportedFailure(), aReportedFailure()] }));
  expect(summary).toMatch(/^## ❌ Dejafail: 1 new, 1 known, 1 flaky\n\n\*\*2 causes block\.\*\* 10 tests, 4 failed\./);
  expect(summary.match(/(?<=^\| \S+\s)(New|Known|Flaky)/gm)).toEqual(['New', 'Known', 'Flaky']);
  expect(summary).toMatch(/<summary>.*Flaky.*it is labelled flaky<\/summary>/);
});

test('a passing job takes two lines', () => {
  expect(summaryOf(aReport())).toBe('## ✅ Dejafail: No failures\n\n**Nothing blocks.** 10 tests.\n');
});

test('a new cause has its line of code, notes, related issues, a rule and a form that adopts it', () => {
  const related = [{ issue: issueRef(4), reason: 'same test', adopt: 'dejafail: v1:3f9c0a17d2b4e6f8' }];
  const failure = aReportedFailure({ related, notes: ['also failing on main'], suggestedRule: '- id: key-error' });
  const summary = summaryOf(aReport({ failures: [failure] }));
  expect(summary).toContain('[`src/store.py:88`](https://example.com/src/store.py#L88)');
  expect(summary).toContain('Also failing on main.');
  expect(summary).toMatch(/\[#4\].*comment `dejafail: v1:3f9c0a17d2b4e6f8` there/);
  expect(summary).toContain('```yaml\n- id: key-error\n```');
  const [form] = formsIn(summary);
  expect(form.get('title')).toBe('KeyError in load');
  expect(form.get('body')).toContain('KeyError: job 7');
  expect(adoptedIn(form.get('body'))).toEqual([failure.fingerprint]);
});

test('a long trace keeps the end that states the failure', () => {
  const frames = '  File "app.py", line 1, in f\n'.repeat(200);
  const bodyFor = (trace) => formsIn(summaryOf(aReport({ failures: [aReportedFailure({ trace })] })))[0].get('body');
  expect(bodyFor(`Traceback:\n${frames}KeyError: job 7`)).toMatch(/```text\n…\n {2}File.*in f\nKeyError: job 7\n```/s);
  expect(bodyFor(`KeyError: job 7\n${frames}`)).toMatch(/```text\nKeyError: job 7\n.*…\n```/s);
});

test('a crash is shown once, with its proof and its fallout', () => {
  const crash = knownFailure(1, { source: 'core', test: null, rule: 'r', proof: [{ where: 'frame', text: 'recv' }] });
  const timeout = { ...crash, source: 'junit', test: 'test_ping', fallout: true };
  const summary = summaryOf(aReport({ failures: [timeout, crash] }));
  expect(summary).toContain('Dejafail: 1 known');
  expect(summary).toContain('**Proof** (frame): `recv`');
  expect(summary).toContain('**Fallout:** `test_ping`');
});

test('a merged report shows the jobs that each cause hit', () => {
  const job = (name, failures) => aReport({ run: aRun({ job: name }), failures });
  const summary = summaryOf(
    mergeReports([job('a', [knownFailure(1), aReportedFailure()]), job('b', [knownFailure(1)])]),
  );
  expect(summary).toMatch(/New \|.*\| `a` \|/);
  expect(summary).toMatch(/Known \|.*\| all 2 \|/);
});

test('what only `fail-on` lets through is neutral, never a success', () => {
  const advised = (failure) => conclusionOf(applyFailOn(aReport({ failures: [failure] }), []));
  expect(advised(aReportedFailure())).toBe('neutral');
  expect(advised(knownFailure(1))).toBe('neutral');
  expect(advised(knownFailure(1, { verdict: 'flaky', blocking: false }))).toBe('success');
});

const wide = '故障🔥'.repeat(400);
const crowd = aReport({
  failures: Array.from({ length: 1000 }, (_, at) => {
    const fields = { fingerprint: fingerprint(at), signature: `${at} ${wide}`, message: wide, trace: wide, test: wide };
    return at < 990 ? knownFailure(at + 1, fields) : aReportedFailure(fields);
  }),
  incomplete: Array(50).fill({ kind: 'evidence', reason: wide, blocking: true }),
  warnings: Array(100).fill(wide),
});

test.each([2000, 10_000, 65_535, 300_000])('fits %i bytes, and says what it left out', (maxBytes) => {
  const summary = summaryOf(crowd, maxBytes);
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(maxBytes);
  expect(summary).toMatch(/Left out for lack of room: (\d+ new, )?\d+ known\./);
  expect(summary.split('<details>')).toHaveLength(summary.split('</details>').length);
});

test('new causes are the last to be cut, and each keeps its form', () => {
  const adopted = formsIn(summaryOf(crowd)).flatMap((form) => adoptedIn(form.get('body')));
  expect(adopted.sort()).toEqual(crowd.failures.slice(990).map((failure) => failure.fingerprint));
});

test('an annotation marks each failing line once, with the verdict and the issue', () => {
  const elsewhere = { location: { path: 'b.py', line: 2 } };
  const failures = [knownFailure(7), knownFailure(7, { test: 'other' }), knownFailure(7, elsewhere)];
  const flaky = knownFailure(8, { verdict: 'flaky', blocking: false, location: null });
  expect(toAnnotations(aReport({ failures: [...failures, flaky] }))).toMatchObject([
    {
      ...{ path: 'src/store.py', line: 88, level: 'failure', title: 'known (#7): KeyError in load' },
      message: expect.stringContaining(
        'Issue: https://github.com/o/r/issues/7\nTests: store.StoreTest.test_load, other',
      ),
    },
    { path: null, level: 'notice' },
    { path: 'b.py', line: 2 },
  ]);
});

test('annotations are bounded, new causes first, and the last says how many are missing', () => {
  const annotations = toAnnotations({ ...crowd, incomplete: [] });
  expect(annotations).toHaveLength(MAX_ANNOTATIONS);
  expect(annotations.slice(0, 10).every(({ title }) => title.startsWith('new'))).toBe(true);
  expect(Math.max(...annotations.map(({ message }) => Buffer.byteLength(message)))).toBeLessThanOrEqual(4000);
  expect(annotations.at(-1).message).toContain('901 more causes have no annotation');
});
