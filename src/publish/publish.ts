import type { Host } from '../model/host.js';
import type { Report, ReportedFailure, Run } from '../model/report.js';
import type { Annotation, Tracker } from '../model/tracker.js';
import { createRedactor } from '../redact/redactor.js';
import { toAnnotations } from '../render/annotations.js';
import { headline } from '../render/headline.js';
import { oneLine } from '../render/markdown.js';
import { conclusionOf, renderSummary } from '../render/summary.js';
import type { SummaryLinks } from '../render/summary-cause.js';
import { dryRunTracker } from './dry-run.js';
import { rerunOnce } from './rerun.js';
import { Session } from './session.js';
import { type PublishSettings, withDefaults } from './settings.js';
import { onDefaultBranch } from './sightings.js';

export type { PublishSettings };

/**
 * A check replaces an earlier one of its name, so a job that reports alone puts its own name in. A pull request's
 * commit may be tested for the push as well; the pull request keeps the plain name, which a merge queue must share.
 */
function checkNameOf(report: Report, run: Run, { checkName }: PublishSettings): string {
  const parts = [...(checkName ? [checkName] : ['Dejafail', run.workflow]), !report.jobs && run.job];
  const sidePush = run.event === 'push' && run.defaultBranch !== undefined && !onDefaultBranch(run);
  return `${oneLine(parts.filter(Boolean).join(' / '), 240)}${sidePush ? ' (push)' : ''}`;
}

function linksOf({ code, issues }: Tracker, { commit }: Run, { issueLabels }: PublishSettings): SummaryLinks {
  return {
    // A path that climbs out of the repository could lead to any page, an issue's included.
    file: (path, line) => (commit && !path.split(/[\\/]/).includes('..') ? code.fileUrl(commit, path, line) : null),
    newIssue: (draft) => issues.newIssueUrl({ ...draft, labels: [...issueLabels] }),
  };
}

interface Publication {
  report: Report;
  run: Run;
  links: SummaryLinks;
  annotations: Annotation[];
}

async function createCheck(publication: Publication, { code }: Tracker, settings: PublishSettings): Promise<boolean> {
  const { report, run, links, annotations } = publication;
  if (!settings.check || !run.commit) return false;
  const { annotated } = await code.publishCheck({
    name: checkNameOf(report, run, settings),
    commit: run.commit,
    pullRequest: run.pullRequest ?? null,
    conclusion: conclusionOf(report),
    title: headline(report),
    summary: renderSummary(report, { maxBytes: code.maxSummaryBytes, links }),
    annotations,
    detailsUrl: run.url,
  });
  return annotated;
}

/** The sighting for which an issue was filed is the first in its tally. */
function withFiledIssues(report: Report, { filed }: SummaryLinks): Report {
  const failures = report.failures.map((failure): ReportedFailure => {
    const issue = !failure.issue && filed?.get(failure.fingerprint);
    return issue ? { ...failure, issue, basis: 'fingerprint' } : failure;
  });
  return { ...report, failures };
}

/** The code for comments needs `zod`, which a run with nothing to comment on never loads. */
async function postComments({ report, run, links }: Publication, tracker: Tracker, session: Session): Promise<void> {
  const { pullRequest, commit } = run;
  const onPullRequest = async (): Promise<void> => {
    if (!session.settings.pullRequestComment || pullRequest === undefined || !commit) return;
    if (run.event === 'merge-queue') return;
    const { commentOnPullRequest } = await import('./pull-request.js');
    const checkName = checkNameOf(report, run, session.settings);
    await commentOnPullRequest({ report, run, pullRequest, commit, checkName, links }, tracker.code, session);
  };
  const onIssues = async (): Promise<void> => {
    const linked = withFiledIssues(report, links);
    if (!linked.failures.some(({ issue }) => issue)) return;
    const { reportRecurrences } = await import('./recurrences.js');
    await reportRecurrences({ ...linked, run }, tracker, session);
  };
  await Promise.all([
    session.attempt('comment on the pull request', onPullRequest),
    session.attempt('comment on issues', onIssues),
  ]);
}

/** Says whether the check shows the annotations. */
async function post(publication: Publication, tracker: Tracker, session: Session): Promise<boolean> {
  const { report, run, links } = publication;
  if (session.settings.fileIssues && onDefaultBranch(run)) {
    // Before the check, which would otherwise offer to file what has just been filed.
    links.filed = await session.attempt('file issues', async () => {
      const { fileIssues } = await import('./file-issues.js');
      return fileIssues(report, run, tracker.issues, session);
    });
  }
  const annotated = await session.attempt('create the check', () =>
    createCheck(publication, tracker, session.settings),
  );
  await postComments(publication, tracker, session);
  return annotated === true;
}

/** Shows a redacted report wherever it belongs. Whatever fails becomes a warning, which is logged and returned. */
export async function publishReport(
  report: Report,
  tracker: Tracker | null,
  host: Host,
  given: Partial<PublishSettings> = {},
): Promise<{ warnings: string[] }> {
  const settings = withDefaults(given);
  const session = new Session(settings, host.log);
  const run = report.run ?? host.run;
  const links = tracker ? linksOf(tracker, run, settings) : {};
  const annotations = toAnnotations(report);

  const target = tracker && settings.dryRun ? dryRunTracker(tracker, host.log) : tracker;
  const annotated = target && !settings.collect && (await post({ report, run, links, annotations }, target, session));
  if (!annotated) await session.attempt('show annotations', async () => host.annotate(annotations));
  if (settings.rerun && !settings.collect && report.worthRerun) {
    await session.attempt('re-run the failed jobs', () => rerunOnce(run, host, tracker, session));
  }

  // A service may quote a request in its error.
  const redacted = (): string[] =>
    session.warnings.length === 0 ? [] : session.warnings.map(createRedactor({ secrets: host.secrets }));
  await session.attempt('write the summary', () => {
    const shown = { ...report, warnings: [...redacted(), ...report.warnings] };
    return host.writeSummary(renderSummary(shown, { maxBytes: host.maxSummaryBytes, links }));
  });
  const warnings = redacted();
  for (const warning of warnings) host.log.warning(warning);
  return { warnings };
}
