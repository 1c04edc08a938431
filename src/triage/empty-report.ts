import { messageOf } from '../model/errors.js';
import { type Gap, REPORT_SCHEMA_VERSION, type Report, type Run } from '../model/report.js';
import { createRedactor } from '../redact/redactor.js';

export function internalGap(doing: string, error: unknown): Gap {
  const reason = `Dejafail failed while ${doing}: ${messageOf(error)}. Please report this to its maintainers.`;
  return { kind: 'internal', reason, blocking: true };
}

/** What stands in for the report when triage itself broke. It blocks. */
export function internalErrorReport(error: unknown, run: Run | null): Report {
  const gap = internalGap('triaging', error);
  return {
    schemaVersion: REPORT_SCHEMA_VERSION,
    ok: false,
    run,
    versions: {},
    facts: {},
    tests: { total: 0, failed: 0, skipped: 0, flaky: 0 },
    failures: [],
    incomplete: [{ ...gap, reason: createRedactor()(gap.reason) }],
    worthRerun: false,
    rulesDigest: null,
    issuesRead: null,
    warnings: [],
  };
}
