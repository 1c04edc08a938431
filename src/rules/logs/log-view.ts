import type { LogLine } from '../../model/log-watcher.js';
import { isChosen, type LogEvidence, type WatchedLog } from '../log-evidence.js';
import type { Finding } from '../match/finding.js';
import { bind, search, showPattern, TOO_SLOW, tooSlow, type Values } from '../patterns.js';
import type { Condition, LogChoice, Pattern } from '../rule.js';
import { timeOfLine } from './time-stamps.js';

/** Each captured value is compared with each kept line, which must not take for ever. */
const COMPARISONS = 100_000_000;

export interface KeptLine extends LogLine {
  log: WatchedLog;
  time(): number | null;
}

/** The lines of one log that match one pattern. */
export interface LinesOfLog {
  lines: KeptLine[];
  /** Why there may be more. */
  unseen: string | null;
  /** From this line number on, lines were dropped. */
  keptUntil: number;
  /** Lines may be missing before `keptUntil` too. */
  holes: boolean;
}

export interface LogLimits {
  /** Whether a log belongs to the failure. Default: all do. */
  includes?: (path: string) => boolean;
  /** In epoch milliseconds. */
  during?: { start: number; end: number };
  /** Set when no log can be consulted: why. */
  unavailable?: string;
}

/** The logs as one failure sees them. Failures that see the same share a view, and so its answers. */
export class LogView {
  private readonly answers = new Map<Condition, Map<string, Finding>>();
  private comparisons = 0;

  constructor(
    private readonly evidence: Pick<LogEvidence, 'logs' | 'probes'>,
    private readonly limits: LogLimits = {},
  ) {}

  remember(condition: Condition, values: Values, work: () => Finding): Finding {
    const answers = this.answers.get(condition) ?? new Map<string, Finding>();
    const key = JSON.stringify(values);
    const finding = answers.get(key) ?? work();
    this.answers.set(condition, answers.set(key, finding));
    return finding;
  }

  /** The logs, or why there are none to read. */
  choose(choice: LogChoice): WatchedLog[] | string {
    const { unavailable, includes } = this.limits;
    if (unavailable) return unavailable;
    const logs = this.evidence.logs.filter((log) => isChosen(choice, log) && (includes?.(log.path) ?? true));
    if (logs.length > 0 || choice.optional) return logs;
    return choice.names.length > 0
      ? `no log is named ${choice.names.map(showPattern).join(' or ')}`
      : 'there is no log';
  }

  linesOf(log: WatchedLog, pattern: Pattern, values: Values, atMost = Number.POSITIVE_INFINITY): LinesOfLog {
    const probe = this.evidence.probes.get(pattern);
    const hits = probe && log.hits.get(probe);
    const result: LinesOfLog = { lines: [], unseen: null, keptUntil: hits?.cut?.number ?? Infinity, holes: false };
    const doubt = (reason: string): void => {
      result.unseen = reason;
      result.holes = true;
    };
    if (hits?.cut) result.unseen = `${log.path}: ${hits.cut.reason}`;
    if (!hits || !log.complete) doubt(`${log.path} was not read whole`);

    const { during } = this.limits;
    const bound = pattern.uses ? bind(pattern, values) : null;
    const required = (pattern.requires && values[pattern.requires]) ?? '';
    for (const line of hits?.lines ?? []) {
      if (result.lines.length >= atMost) break;
      if (bound) {
        if (++this.comparisons > COMPARISONS) {
          doubt(`${log.path}: too many captured values and lines to compare`);
          break;
        }
        const index = line.text.includes(required) ? search(bound, line.text) : -1;
        if (index === TOO_SLOW) doubt(tooSlow(pattern));
        if (index === TOO_SLOW || index < 0) continue;
      }
      const time = during ? timeOfLine(line.text, during.start) : null;
      if (during && time === null) doubt(`${log.path}:${line.number} has no time stamp`);
      if (during && (time === null || time < during.start || time > during.end)) continue;
      result.lines.push({ ...line, log, time: () => time ?? timeOfLine(line.text, log.modified) });
    }
    return result;
  }
}
