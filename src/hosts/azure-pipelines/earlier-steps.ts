import { createReadStream, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { matchGlobs } from '../../evidence/glob.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import type { EarlierSteps, FailedStep } from '../../model/host.js';
import type { Agent } from './agent.js';
import type { AzureClient } from './client.js';
import { TASK_ID } from './task-id.js';
import { readTimeline, saveRecordLog, type TimelineRecord } from './timeline.js';

/** The agent reports a step, and uploads its log, in the background: the next step can start first. */
const UPLOAD_WAIT_MS = 30_000;
const FIRST_POLL_MS = 250;
const MAX_NAME_CHARS = 60;
/** The agent uploads a log in pages of this size, and the timeline names the log from its first page on. */
const LOG_PAGE_BYTES = 8 * 1024 ** 2;
/** Begins the line with which the agent closes a step's log. The words after it depend on the agent's language. */
const CLOSING_MARK = '##[section]';
const CLOSING_BYTES = 4096;

export interface StepSelection {
  /** Patterns for the display names of the steps that count. Empty for all. */
  steps: readonly string[];
  logs: 'failed' | 'all' | 'none';
  waitMs?: number;
}

/** `continueOnError` turns a failure into `succeededWithIssues`, which a task that only warns can also report. */
function hasFailed({ result, errorCount = 0, warningCount = 0 }: TimelineRecord): boolean {
  if (result === 'succeededWithIssues') return errorCount > 0 || warningCount === 0;
  return result === 'failed' || result === 'canceled' || result === 'abandoned';
}

/** Rules know a log by its file name up to the first dot, so "Run gtest" is `run-gtest`. */
function logFileName({ name }: TimelineRecord, position: number): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ['step'];
  return `${words.join('-').slice(0, MAX_NAME_CHARS)}.${position}.log`;
}

function stepsBefore(records: TimelineRecord[], agent: Agent): TimelineRecord[] | null {
  const jobId = agent.variable('System.JobId');
  const steps = records.filter((record) => record.type === 'Task' && record.parentId === jobId);
  steps.sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  const own = steps.findIndex((step) => step.id === agent.variable('System.TaskInstanceId'));
  if (own >= 0) return steps.slice(0, own);
  return steps.length > 0 ? steps.filter((step) => step.state === 'completed') : null;
}

/** What is left when the timeline cannot be read: the agent still says whether anything went wrong. */
function fromJobStatus(agent: Agent, problem: string): EarlierSteps {
  const status = agent.variable('Agent.JobStatus');
  if (!status || status === 'Succeeded') return { logs: [], failed: status ? [] : null, warnings: [problem], gaps: [] };
  return {
    logs: [],
    failed: [{ name: 'an earlier step', log: null, start: null }],
    warnings: [],
    gaps: [`The job's status is ${status}, and its steps are not known. ${problem}`],
  };
}

/** Asks at growing intervals until the answer is yes or `deadline` has passed, and gives the last answer. */
async function pollUntil(deadline: number, isDone: () => Promise<boolean>): Promise<boolean> {
  for (let pause = FIRST_POLL_MS; !(await isDone()); pause *= 2) {
    if (Date.now() >= deadline) return false;
    await sleep(Math.min(pause, deadline - Date.now()));
  }
  return true;
}

async function hasLastPage(log: string): Promise<boolean> {
  const { size } = statSync(log);
  if (size < LOG_PAGE_BYTES) return true;
  return (await text(createReadStream(log, { start: size - CLOSING_BYTES }))).includes(CLOSING_MARK);
}

export async function readEarlierSteps(
  client: AzureClient,
  agent: Agent,
  selection: StepSelection,
  folder: string,
): Promise<EarlierSteps> {
  const buildId = agent.variable('Build.BuildId') ?? '';
  // A display name is no path: `*` must cross its slashes.
  const flat = (name: string): string => name.replaceAll('/', ' ').toLowerCase();
  const named = matchGlobs(selection.steps.map(flat));
  const counts = (step: TimelineRecord): boolean =>
    step.task?.id !== TASK_ID && (selection.steps.length === 0 || named(flat(step.name)));
  const needsLog = (step: TimelineRecord): boolean =>
    selection.logs === 'all' ? step.result !== 'skipped' : selection.logs === 'failed' && hasFailed(step);
  const settled = (step: TimelineRecord): boolean => step.state === 'completed' && (!needsLog(step) || !!step.log);

  const deadline = Date.now() + (selection.waitMs ?? UPLOAD_WAIT_MS);
  async function saveWholeLog(step: TimelineRecord, log: string): Promise<void> {
    mkdirSync(folder, { recursive: true });
    const isWhole = (): Promise<boolean> => saveRecordLog(client, buildId, step, log).then(() => hasLastPage(log));
    if (await pollUntil(deadline, isWhole)) return;
    throw new ServiceError(
      `Could not read the log of "${step.name}": its agent has not uploaded its end.`,
      'not-found',
    );
  }

  let steps: TimelineRecord[] | undefined;
  try {
    await pollUntil(deadline, async () => {
      steps = stepsBefore(await readTimeline(client, buildId), agent)?.filter(counts);
      return !steps || steps.every(settled);
    });
  } catch (error) {
    return fromJobStatus(agent, messageOf(error));
  }
  if (!steps) return fromJobStatus(agent, "The build's timeline does not show this job.");
  const unfinished = steps.find((step) => step.state !== 'completed');
  if (unfinished) return fromJobStatus(agent, `The build's timeline does not show how "${unfinished.name}" ended.`);

  const failed: FailedStep[] = [];
  const found: EarlierSteps = { logs: [], failed, warnings: [], gaps: [] };
  for (const pattern of selection.steps) {
    if (steps.some((step) => matchGlobs([flat(pattern)])(flat(step.name)))) continue;
    found.gaps.push(`No earlier step of this job is named "${pattern}". Give the input \`steps\` its display name.`);
  }
  for (const [index, step] of steps.entries()) {
    let log = needsLog(step) ? join(folder, logFileName(step, index + 1)) : null;
    try {
      if (log) await saveWholeLog(step, log);
    } catch (error) {
      (hasFailed(step) ? found.gaps : found.warnings).push(messageOf(error));
      log = null;
    }
    if (log) found.logs.push(log);
    if (hasFailed(step)) failed.push({ name: step.name, log, start: Date.parse(step.startTime ?? '') || null });
  }
  return found;
}
