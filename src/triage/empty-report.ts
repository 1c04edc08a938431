import { messageOf } from '../model/errors.js';
import { REPORT_SCHEMA_VERSION, type Report, type Run } from '../model/report.js';
import { createRedactor } from '../redact/redactor.js';

/** What stands in for the report when triage itself broke. It blocks. */
export function internalErrorReport(error: unknown, run: Run | null, secrets: readonly string[] = []): Report {
  const reason = `Dejafail itself failed, so nothing vouches for this job: ${messageOf(error)}`;
  return {
    schemaVersion: REPORT_SCHEMA_VERSION,
    ok: false,
    run,
    versions: {},
    facts: {},
    tests: { total: 0, failed: 0, skipped: 0, flaky: 0 },
    failures: [],
    incomplete: [{ kind: 'internal', reason: createRedactor({ secrets })(reason), blocking: true }],
    worthRerun: false,
    rulesDigest: null,
    issuesRead: null,
    warnings: [],
  };
}
