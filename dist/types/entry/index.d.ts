export { UsageError } from '../model/errors.js';
export type { Source } from '../model/failure.js';
export type { Frame, Location } from '../model/frame.js';
export type { Gap, MergedJob, Report, ReportedCrash, ReportedFailure, Run, TestCounts } from '../model/report.js';
export type { Basis, IssueRef, Proof, Related, Verdict } from '../model/verdict.js';
export type { TriageOptions } from '../triage/options.js';
export { triage } from '../triage/triage.js';
