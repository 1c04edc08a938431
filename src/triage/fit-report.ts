import type { Report, ReportedFailure } from '../model/report.js';
import { clip } from '../model/text.js';
import { type Redact, redactDeep } from '../redact/redactor.js';

export const MAX_REPORTED_FRAMES = 32;
const MAX_NAME = 1000;
const MAX_MESSAGE = 4000;
const MAX_TRACE = 8000;
/** A core's trace is the only record of its other threads. */
const MAX_BACKTRACE = 128_000;
const MAX_WARNINGS = 100;
/** Text is redacted this far past where it will be cut, so that no cut leaves half a secret. */
const REDACTION_MARGIN = 20_000;

/** Python and pytest state the failure at the end of a trace, most others at its start. */
function clipMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${clip(text, max / 2)}\n${text.slice(1 - max / 2).replace(/^[\udc00-\udfff]/, '')}`;
}

function cut(failure: ReportedFailure, margin: number): ReportedFailure {
  return {
    ...failure,
    test: failure.test && clip(failure.test, MAX_NAME + margin),
    message: clip(failure.message, MAX_MESSAGE + margin),
    trace: clipMiddle(failure.trace, (failure.source === 'core' ? MAX_BACKTRACE : MAX_TRACE) + 2 * margin),
  };
}

/** Redacts a report, and cuts its texts so that it stays small enough to upload from every job. */
export function fitReport(report: Report, redact: Redact): Report {
  const warnings = [...new Set(report.warnings)];
  if (warnings.length > MAX_WARNINGS)
    warnings.splice(MAX_WARNINGS, warnings.length, `${warnings.length - MAX_WARNINGS} more warnings were left out.`);
  const redacted = redactDeep(
    { ...report, warnings, failures: report.failures.map((failure) => cut(failure, REDACTION_MARGIN)) },
    redact,
  );
  return { ...redacted, failures: redacted.failures.map((failure) => cut(failure, 0)) };
}
