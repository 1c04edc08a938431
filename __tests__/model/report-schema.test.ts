import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/model/errors.js';
import { parseReport } from '../../src/model/report-schema.js';
import { mergeReports } from '../../src/triage/merge/merge.js';
import { ROOT, triageDir } from '../support/cli.js';
import { junit } from '../support/junit.js';
import { aReport, aReportedFailure } from '../support/report.js';
import { workspace } from '../support/workspace.js';

const parse = (report) => parseReport(JSON.stringify(report), 'r.json');
const validate = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'), 'utf8')),
);

test('a real report, merged or not, loses nothing in reading and fits the published schema', async () => {
  const dir = workspace({ 'junit.xml': junit([{ message: 'KeyError: 7' }, { name: 'passes' }]) });
  const { report } = await triageDir(dir, ['--fail-on', 'new']);
  for (const whole of [report, mergeReports([report, aReport()])]) {
    expect(parse(whole)).toEqual(whole);
    expect(validate(whole), JSON.stringify(validate.errors)).toBe(true);
  }
  expect(validate({ ...report, failures: [{ verdict: 'fine' }] })).toBe(false);
});

test("another tool's report needs few fields", () => {
  const failure = {
    source: 'junit',
    message: 'm',
    signature: 's',
    fingerprint: 'v1:1',
    verdict: 'known',
    blocking: true,
  };
  const failures = [{ ...failure, rule: 'r', issue: { number: 8, url: null } }];
  const report = parse({ schemaVersion: 1, ok: false, tests: { total: 1, failed: 1 }, failures, later: 'ignored' });
  expect(report).toMatchObject({ run: null, incomplete: [], failures: [{ cause: 'rule:r', issue: { label: '#8' } }] });
});

test('a report that contradicts itself blocks', () => {
  expect(parse(aReport({ failures: [aReportedFailure()], ok: true })).ok).toBe(false);
  expect(parse(aReport({ ok: false }))).toMatchObject({ ok: false, incomplete: [{ blocking: true }] });
});

test.each([
  ['', /r\.json: the file is empty/],
  [JSON.stringify(aReport()).slice(0, 50), /r\.json: not JSON, or cut off/],
  ['[]', /r\.json: not a Dejafail report \(top level/],
  ['{"schemaVersion":2}', /schemaVersion 2\. Upgrade/],
  [JSON.stringify(aReport({ failures: [aReportedFailure({ verdict: 'fine' })] })), /failures\[0\]\.verdict/],
  [JSON.stringify(aReport()).replace('2026-03-01', 'yesterday'), /run\.time: expected an ISO 8601 time/],
])('bad input %# names the file and the cause', (text, message) => {
  expect(() => parseReport(text, 'r.json')).toThrow(UsageError);
  expect(() => parseReport(text, 'r.json')).toThrow(message);
});
