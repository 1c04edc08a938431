import { dataOf, findMarked } from '../../src/publish/marker.js';
import { publishReport } from '../../src/publish/publish.js';
import { parseTally, totalsOf } from '../../src/publish/tally/state.js';
import { createGitHubTracker } from '../../src/trackers/github/tracker.js';
import { junit } from './junit.js';
import { aReport, aReportedFailure, aRun } from './report.js';
import { workspace } from './workspace.js';

export const fingerprint = (number) => `v1:${number.toString(16).padStart(16, '0')}`;

export const issueRef = (number) => ({ number, url: `https://github.com/o/r/issues/${number}`, label: `#${number}` });

/** A failure whose fingerprint is that of issue `number`. */
export function knownFailure(number, fields = {}) {
  return aReportedFailure({
    fingerprint: fingerprint(number),
    verdict: 'known',
    basis: 'fingerprint',
    issue: issueRef(number),
    reason: `same stack as the one pasted in #${number}`,
    ...fields,
  });
}

/** Publishes `failures` to `hub` as one job would, and gives what that job showed. Other options describe its run. */
export async function publish(hub, failures, { settings = {}, report = {}, ...run } = {}) {
  const shown = { summary: '', annotations: [], log: [] };
  const say = (line) => shown.log.push(line);
  const host = {
    run: aRun(run),
    secrets: [hub.token],
    maxSummaryBytes: 2 ** 20,
    log: { info: say, warning: say, progress() {} },
    annotate: (annotations) => shown.annotations.push(...annotations),
    writeSummary: async (markdown) => Object.assign(shown, { summary: markdown }),
  };
  const tracker = createGitHubTracker(hub.settings());
  const whole = aReport({ failures, run: host.run, ...report });
  const { warnings } = await publishReport(whole, tracker, host, { readBackMs: 5, ...settings });
  return { ...shown, warnings };
}

/** Our comments of one kind on an issue or pull request. */
export function markedOn(hub, number, kind, repository) {
  const comments = hub
    .commentsOn(number, repository)
    .map((comment) => ({ ...comment, ours: comment.author === hub.login }));
  return findMarked(comments, kind);
}

export const bodiesOn = (hub, number, kind) => markedOn(hub, number, kind).map(({ comment }) => comment.body);

/** How many sightings each tally on an issue holds. */
export const talliesOn = (hub, number, repository) =>
  markedOn(hub, number, 'tally', repository).map((marked) => totalsOf(parseTally(dataOf(marked))).count);

/** What Python prints for an error in the function `name`, and so what people paste into an issue. */
export const traceback = (name) => `Traceback (most recent call last):
  File "/ci/tests/test_app.py", line 9, in test_${name}
    app.${name}()
  File "/ci/src/app.py", line 40, in ${name}
    raise StoreError("${name} found no entry")
StoreError: ${name} found no entry`;

export const failingCase = (name) => ({
  name: `test_${name}`,
  message: `StoreError: ${name} found no entry`,
  body: traceback(name),
});

export const pastedIssue = (name, fields = {}) => ({
  body: `CI failed:\n\`\`\`\n${traceback(name)}\n\`\`\``,
  ...fields,
});

/** A workspace in which the test of each of `names` failed. */
export function failedJob(names, files = {}) {
  const cases = [{ name: 'test_passes' }, ...names.map(failingCase)];
  return workspace({ 'src/app.py': '\n'.repeat(50), 'junit.xml': junit(cases), ...files });
}
