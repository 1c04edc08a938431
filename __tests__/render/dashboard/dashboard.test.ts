import { expect, test } from 'vitest';
import { studyHistory } from '../../../src/history/flakiness/evidence.js';
import { renderDashboard } from '../../../src/render/dashboard/dashboard.js';
import { FAILURE, failThenPass, mainline, recordsOf, reportOf } from '../../support/history.js';
import { aReportedFailure } from '../../support/report.js';

function render(reports) {
  const records = recordsOf(reports);
  const html = renderDashboard(records, studyHistory(records), {});
  return { html, data: JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]) };
}

test('a run counts once a day, whatever its jobs and attempts, and the title is the repository', () => {
  const { data } = render([...mainline('.x'), ...mainline('xx', { job: 'b' }), ...failThenPass(30, 1), reportOf(31)]);
  const day = Date.UTC(2026, 2, 1) / 86_400_000;
  expect(data).toMatchObject({
    title: 'o/r',
    days: [
      [day, 2, 2],
      [day + 1, 2, 1],
    ],
  });
  expect(data.causes[0].runs[0]).toMatchObject({ label: '30', outcome: 'passed on re-run' });
});

test('text from a report cannot leave its JSON, and only web addresses become links', () => {
  const message = '</script><!--<script>alert(1)</script>';
  const { html, data } = render([reportOf(1, [{ ...FAILURE, message }], { url: 'javascript:alert(1)' })]);
  expect(html).not.toContain('<script>alert');
  expect(data.causes[0]).toMatchObject({ message, runs: [{ url: null }] });
});

test('it stays under 5 MB, keeps what is broken now, and counts what it leaves out', () => {
  const bulky = (n) => aReportedFailure({ fingerprint: `v1:${n}`, trace: '<'.repeat(7000), message: 'é'.repeat(4000) });
  const failures = Array.from({ length: 1000 }, (_, n) => bulky(n));
  const often = [10, 11, 12, 13].map((n) => reportOf(n, failures, { branch: 'topic' }));
  const { html, data } = render([...mainline('.xxx'), ...often]);
  expect(Buffer.byteLength(html)).toBeLessThan(5_000_000);
  expect(data.causes[0].pattern).toBe('steady');
  expect(data.leftOut).toBeGreaterThan(0);
  expect(data.causes.length + data.leftOut).toBe(1001);
});
