import type { KeptLine, LinesOfLog, LogView } from '../logs/log-view.js';
import { secondsBetween } from '../logs/time-stamps.js';
import { bind, excerpt, matchesIn, search, TOO_SLOW, tooSlow, type Values } from '../patterns.js';
import type { LogCondition, Pattern } from '../rule.js';
import { type Finding, NO, proven, some, TIE, unknown } from './finding.js';

type Of<Kind> = Extract<LogCondition, { kind: Kind }>;

export function provenByLines(pattern: Pattern | null, ...lines: KeptLine[]): Finding {
  const proof = lines.map(({ log, number, text }) => {
    const index = pattern ? search(pattern, text) : 0;
    return { where: `${log.path}:${number}`, text: excerpt(text, index === TOO_SLOW ? 0 : Math.max(index, 0)) };
  });
  const loggedAt = lines.at(-1)?.time();
  return { ...proven(TIE.log, ...proof), ...(typeof loggedAt === 'number' && { loggedAt }) };
}

function notInLogs(...logs: LinesOfLog[]): Finding {
  const unseen = logs.flatMap((log) => log.unseen ?? []);
  return unseen.length > 0 ? unknown(...unseen) : NO;
}

/** One log's lines for each pattern, up to where all of them were kept. */
function inStep(logs: LinesOfLog[]): KeptLine[][] {
  const end = Math.min(...logs.map(({ keptUntil }) => keptUntil));
  return logs.map(({ lines }) => lines.filter(({ number }) => number < end));
}

function matchOrder(logs: LinesOfLog[]): Finding {
  const found: KeptLine[] = [];
  for (const { lines } of logs) {
    const after = found.at(-1)?.number ?? 0;
    const next = lines.find(({ number }) => number > after);
    if (!next) return notInLogs(...logs);
    found.push(next);
  }
  return provenByLines(null, ...found);
}

/** Each end is paired with the last start before it, so that an old start does not make a quick end look late. */
function matchDelay(logs: LinesOfLog[], seconds: number): Finding {
  // A start that was never seen would shorten the delay.
  if (logs.some(({ holes }) => holes)) return notInLogs(...logs);
  const [starts = [], ends = []] = inStep(logs);
  let untimed: KeptLine | undefined;
  let next = 0;
  for (const end of ends) {
    let start: KeptLine | undefined;
    while ((starts[next]?.number ?? end.number) < end.number) start = starts[next++];
    if (!start) continue;
    const delay = secondsBetween(start.text, end.text, start.log.modified);
    if (delay === null) untimed = start;
    else if (delay >= seconds) return provenByLines(null, start, end);
  }
  return untimed ? unknown(`${untimed.log.path}:${untimed.number} or its end has no time stamp`) : notInLogs(...logs);
}

function matchRepeat({ times }: Of<'repeat'>, pattern: Pattern, logs: LinesOfLog[]): Finding {
  const seen = new Map<string, KeptLine[]>();
  for (const line of logs.flatMap(({ lines }) => lines)) {
    const matches = matchesIn(pattern, line.text);
    if (matches === TOO_SLOW) return unknown(tooSlow(pattern));
    for (const match of matches) {
      const key = (match.groups ? Object.values(match.groups) : match.slice(1)).join('\n');
      const lines = seen.get(key) ?? [];
      seen.set(key, lines);
      if (lines.push(line) >= times) return provenByLines(pattern, ...lines.slice(-2));
    }
  }
  return notInLogs(...logs);
}

/** A condition on logs. Order and delays hold within one file; a key may repeat across the files of one name. */
export function matchLogs(condition: LogCondition, view: LogView, values: Values): Finding {
  const files = view.choose(condition.logs);
  if (typeof files === 'string') return unknown(files);
  if (condition.kind === 'repeat') {
    const logs = files.map((file) => view.linesOf(file, condition.pattern, values));
    return matchRepeat(condition, bind(condition.pattern, values), logs);
  }
  return some(files, (file) => {
    if (condition.kind === 'line') {
      const log = view.linesOf(file, condition.pattern, values, 1);
      return log.lines[0] ? provenByLines(bind(condition.pattern, values), log.lines[0]) : notInLogs(log);
    }
    const patterns = condition.kind === 'order' ? condition.patterns : [condition.from, condition.to];
    const logs = patterns.map((pattern) => view.linesOf(file, pattern, values));
    return condition.kind === 'order' ? matchOrder(logs) : matchDelay(logs, condition.seconds);
  });
}
