import { join } from 'node:path';
import { studyHistory } from '../../src/history/flakiness/evidence.js';
import { toRecords } from '../../src/history/from-report.js';
import { HistoryStore } from '../../src/history/store.js';
import { SILENT } from '../../src/model/logger.js';
import { aReport, aReportedFailure, aRun } from './report.js';
import { workspace } from './workspace.js';

export const START = Date.UTC(2026, 2, 1);
export const HOUR = 3_600_000;
export const FAILURE = aReportedFailure();

/** `commitOf(7)` is shown as `c000007`. */
export const commitOf = (n) => `c${String(n).padStart(6, '0')}`.padEnd(40, '0');

/** The report of run `n`, which is `n` hours in and has a commit of its own. Other keys change its `run`. */
export function reportOf(n, failures = [], run = {}) {
  const time = new Date(START + n * HOUR + ((run.attempt ?? 1) - 1) * 60_000).toISOString();
  const url = `https://github.com/o/r/actions/runs/${n}`;
  return aReport({ failures, run: aRun({ id: String(n), commit: commitOf(n), time, url, ...run }) });
}

/** Runs of the default branch from a picture: `..xx.` is two that pass, two that fail and one that passes. */
export function mainline(picture, { from = 1, failure = FAILURE, ...run } = {}) {
  return [...picture].map((mark, index) => reportOf(from + index, mark === 'x' ? [failure] : [], run));
}

export const onPullRequest = (number, more = {}) => ({
  event: 'pull-request',
  pullRequest: number,
  branch: `topic-${number}`,
  ...more,
});

/** A failure of pull request `number` in run `n`, and the re-run that passed. */
export function failThenPass(n, number, more = {}, failure = FAILURE) {
  const run = onPullRequest(number, more);
  return [reportOf(n, [failure], run), reportOf(n, [], { ...run, attempt: 2 })];
}

export const recordsOf = (reports) => reports.flatMap((report) => toRecords(report, { kind: 'file' }));

export const evidenceOf = (reports, cause = FAILURE.cause) =>
  studyHistory(recordsOf(reports)).find((found) => found.cause === cause).evidence;

/** The folder of a new store that holds `reports`. */
export function storeOf(reports) {
  const dir = join(workspace(), 'store');
  HistoryStore.open(dir, SILENT).add({ records: recordsOf(reports) });
  return dir;
}

export const recordsIn = (dir) => HistoryStore.open(dir, SILENT).records;

/** Puts `report` on a fake GitHub as its job would have. `artifact` is what GitHub says, where that differs. */
export function uploadReport(hub, report, artifact = {}) {
  const { id, job, attempt, branch, time } = report.run;
  const files = { 'report.json': JSON.stringify(report) };
  const name = `dejafail-report-${job}-${attempt}`;
  return hub.addArtifact({ name, files, runId: id, branch, createdAt: time, ...artifact });
}
