import { expect, it } from 'vitest';
import { inertJson } from '../../src/render/inert-text.js';
import { renderTerminal } from '../../src/render/terminal.js';
import { aReport, aReportedFailure } from '../support/report.js';

const render = (fields) => renderTerminal(aReport(fields), { colour: false });

it('shows each cause once, blocking ones first, with its fallout under it', () => {
  const crash = {
    source: 'core',
    test: null,
    fingerprint: 'v1:00000000000000aa',
    signature: 'SIGSEGV in flush',
    message: 'Segmentation fault',
  };
  const failures = [
    aReportedFailure({ verdict: 'flaky', blocking: false, reason: 'it passed on retry' }),
    aReportedFailure({ test: 'cli.test_wait', message: 'timed out', fallout: true, cause: crash.fingerprint }),
    aReportedFailure({ ...crash, evidence: { path: 'core.7', line: null }, location: { path: 'src/log.c', line: 12 } }),
  ];
  expect(render({ failures, tests: { total: 1200, failed: 1, skipped: 0, flaky: 1 } })).toBe(`\
NEW         SIGSEGV in flush
  message   Segmentation fault
  at        src/log.c:12
  in        core.7
  fallout   cli.test_wait: timed out
  why       no rule or issue explains it
  id        v1:00000000000000aa

FLAKY       KeyError in load  (does not block)
  message   KeyError: job 7
  at        src/store.py:88
  in        store.StoreTest.test_load
  why       it passed on retry
  id        v1:3f9c0a17d2b4e6f8

1,200 tests: 1 failed, 1 passed on retry.
Blocked. 1 new, 1 flaky.
`);
});

it('says once why a run is incomplete', () => {
  const reason = 'a.xml: the report is cut off';
  const text = render({ incomplete: [{ kind: 'evidence', reason, blocking: true }], warnings: [reason] });
  expect(text).toBe(`INCOMPLETE  ${reason}\n\n10 tests.\nBlocked. Run incomplete.\n`);
});

it('lets no test output command a terminal or a CI agent', () => {
  const hostile = 'x\n::error::a\r::stop-commands::b ##[error]c ##vso[task.complete]d \x1b]0;title\x07\x1b[2J';
  const text = render({
    failures: [aReportedFailure({ message: hostile, test: hostile, signature: hostile })],
    warnings: [hostile],
  });
  expect(text).not.toMatch(/^\s*::|##\[|##vso\[/m);
  expect(text).not.toContain('\x1b');
  expect(inertJson({ hostile })).not.toMatch(/##\[|##vso\[/);
  expect(JSON.parse(inertJson({ hostile }))).toEqual({ hostile });
});
