// The two comments that notify an issue's subscribers.

import type { ReportedFailure, Run } from '../model/report.js';
import type { TalliedRun } from '../model/tally.js';
import { count } from '../model/text.js';
import { dayOf } from '../model/time.js';
import { code, link, paragraphs, sentence } from './markdown.js';

function where({ url, branch, commit }: Pick<Run, 'url' | 'branch' | 'commit'>): string {
  return [link('this run', url), branch && `on ${code(branch)}`, commit && `at ${code(commit.slice(0, 7))}`]
    .filter(Boolean)
    .join(' ');
}

export function renderRegression(failure: ReportedFailure, run: Run): string {
  return paragraphs(
    `**Regression:** this failed again in ${where(run)}, in code that has the fix.`,
    `${code(failure.signature)}${failure.test ? ` in ${code(failure.test)}` : ''}. ${sentence(failure.reason)}`,
  );
}

/** `lastSeen` and `back` are the times on either side of the quiet spell, in epoch seconds. */
export function renderReturn(run: TalliedRun, lastSeen: number, back: number): string {
  const hours = Math.floor((back - lastSeen) / 3600);
  const spell = hours < 48 ? count(hours, 'quiet hour') : count(Math.floor(hours / 24), 'quiet day');
  return `**This is back** after ${spell}, in ${where(run)}. It was last seen on ${dayOf(lastSeen * 1000)}.`;
}
