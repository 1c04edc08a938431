import { answerFromCopy } from '../link/copied-issues.js';
import { downloadIndex, findIndexArtifact, uploadIndex } from '../link/tracker/index-artifact.js';
import { isOnDefaultBranch } from '../link/tracker/place-fix.js';
import { startSession, type TrackerSession } from '../link/tracker/session.js';
import { emptyIndex, type IssueIndex, isComplete } from '../link/tracker/stored-index.js';
import { answerFromTracker } from '../link/tracker/tracked-issues.js';
import { readAhead, readFlakyIssues, updateIndex } from '../link/tracker/update-index.js';
import { messageOf } from '../model/errors.js';
import type { Artifact, ArtifactStore } from '../model/host.js';
import type { IssueAnswers, IssueQuestion, IssueSource } from '../model/issue-knowledge.js';
import type { Logger } from '../model/logger.js';
import type { Run } from '../model/report.js';
import { count } from '../model/text.js';
import type { CodeReview, IssueReader } from '../model/tracker.js';

/** With the two that fetch the index and a few that publish, 30 jobs stay within GitHub's 1,000 an hour. */
const DEFAULT_ISSUE_REQUESTS = 23;
/** Listing stops when this many are left, for the reads that verdicts rest on. */
const RESERVED_REQUESTS = 8;
/** A finished index is stored again when it is this old; until then, catching up with it takes a page or two. */
const RESTORE_AFTER_MS = 6 * 3600 * 1000;
/** Every job of a green matrix would add to an unfinished index, so they spend at most one hour's requests on it. */
const EXTEND_AFTER_MS = 3600 * 1000;

export interface RepositoryIssueSettings {
  /** Null in a fork's build without secrets, which then has only the stored index. */
  reader: IssueReader | null;
  code: CodeReview | null;
  artifacts: ArtifactStore | null;
  run: Run;
  flakyLabel: string;
  temp: string;
  log: Logger;
  /** Whether this job may store the index for later ones. */
  upload: boolean;
  /** How many requests this job may make to read issues. */
  requests?: number;
}

interface Stored {
  artifact: Artifact;
  index: IssueIndex;
  wasComplete: boolean;
}

/** The index only saves requests, so failing to load it is no failure of the job's. */
async function loadStored({ artifacts, reader, temp, log }: RepositoryIssueSettings): Promise<Stored | null> {
  try {
    const artifact = artifacts && (await findIndexArtifact(artifacts));
    if (!artifact) return null;
    const index = await downloadIndex(artifacts, artifact, temp);
    return reader && index.tracker !== reader.id ? null : { artifact, index, wasComplete: isComplete(index) };
  } catch (error) {
    log.info(`The stored index of issues is not used: ${messageOf(error)}`);
    return null;
  }
}

function isYoungerThan({ artifact }: Stored, age: number): boolean {
  return Date.now() - Date.parse(artifact.createdAt ?? '') < age;
}

function isDue(stored: Stored | null, { upload, run }: RepositoryIssueSettings): boolean {
  // A run can hold one artifact of a name, and nobody would believe another branch's.
  if (!upload || !isOnDefaultBranch(run) || stored?.artifact.runId === run.id) return false;
  return !stored?.wasComplete || !isYoungerThan(stored, RESTORE_AFTER_MS);
}

async function store(index: IssueIndex, { artifacts, temp, log }: RepositoryIssueSettings): Promise<void> {
  if (!artifacts || index.issues.size === 0) return;
  try {
    await uploadIndex(artifacts, index, temp);
  } catch (error) {
    log.info(`The index of issues was not stored; another job of this run may have stored it. ${messageOf(error)}`);
  }
}

function coverageWarning(index: IssueIndex): string[] {
  if (isComplete(index)) return [];
  const read = count(index.issues.size, 'issue');
  const what = index.cursors.issues.done
    ? `All ${read} were compared, but not all their comments`
    : `Only ${read} could be compared`;
  return [
    `${what}, so a failure called new may have an issue. Each run of the default branch adds to the stored index; it needs actions: read.`,
  ];
}

async function answerWithoutTracker(question: IssueQuestion, settings: RepositoryIssueSettings): Promise<IssueAnswers> {
  const issues = [...((await loadStored(settings))?.index.issues.values() ?? [])];
  const answers = await answerFromCopy(question, issues, { name: 'the stored index', flakyLabel: settings.flakyLabel });
  if (issues.length === 0) return { answers, read: null, warnings: [] };
  const warning = 'Without a token, issues come from the stored index: they link failures, and waive none.';
  return { answers, read: { count: issues.length, complete: false }, warnings: [warning] };
}

function sessionFor(reader: IssueReader, { requests }: RepositoryIssueSettings): TrackerSession {
  return startSession(reader, requests ?? DEFAULT_ISSUE_REQUESTS);
}

/** The repository's own issues, through the stored index. */
export function repositoryIssues(settings: RepositoryIssueSettings): IssueSource {
  const { reader, code, run, flakyLabel } = settings;
  if (!reader) return (question) => answerWithoutTracker(question, settings);
  return async (question) => {
    const stored = await loadStored(settings);
    const index = stored?.index ?? emptyIndex(reader.id);
    const session = sessionFor(reader, settings);
    // Waivers are read first, so that a limit which the listing runs into does not cost them.
    if (flakyLabel) await readFlakyIssues(session, index, flakyLabel);
    await updateIndex(session, index, RESERVED_REQUESTS);
    await readAhead(session, index, Date.now());
    const answers = await answerFromTracker(
      question,
      index,
      session,
      { run, code, ancestry: question.ancestry },
      flakyLabel,
    );
    if (isDue(stored, settings)) await store(index, settings);
    const failed = session.warnings.length > 0;
    return {
      answers,
      read: failed && index.issues.size === 0 ? null : { count: index.issues.size, complete: isComplete(index) },
      warnings: failed ? session.warnings : coverageWarning(index),
    };
  };
}

/**
 * For a job in which nothing failed: only the default branch can store the index, and it may well be green for
 * weeks. Does nothing elsewhere, and never throws.
 */
export async function refreshIssueIndex(settings: RepositoryIssueSettings): Promise<void> {
  const { reader, artifacts, log } = settings;
  if (!reader || !artifacts || !isDue(null, settings)) return;
  const stored = await loadStored(settings);
  const inHurry = (settings.requests ?? 0) > DEFAULT_ISSUE_REQUESTS;
  if (!isDue(stored, settings) || (stored && !inHurry && isYoungerThan(stored, EXTEND_AFTER_MS))) return;
  const index = stored?.index ?? emptyIndex(reader.id);
  const session = sessionFor(reader, settings);
  try {
    await updateIndex(session, index, 0);
    await store(index, settings);
  } catch (error) {
    session.warnings.push(messageOf(error));
  }
  for (const warning of session.warnings) log.info(`The index of issues is not up to date. ${warning}`);
}
