import type { LogLine, LogWatch, LogWatcher } from '../model/log-watcher.js';
import { count } from '../model/text.js';
import { indexByNeedle } from './logs/needle-index.js';
import { type Probe, probesOf } from './logs/probes.js';
import { isName } from './names.js';
import { excerpt, search, showPattern, TOO_SLOW, tooSlow } from './patterns.js';
import type { LogChoice, Pattern, RuleSet } from './rule.js';

export const LINES_PER_PATTERN = 100_000;
const KEPT_BYTES = 32 * 1024 * 1024;
/** What a kept line costs besides its text. */
const LINE_OVERHEAD_BYTES = 80;
/** Asking so few is quicker than a walk over the line to choose among them. */
const FEW_PROBES = 4;
const HEAD_CHARS = 120;

/** What one probe found in one log. */
export interface Hits {
  lines: LogLine[];
  /** Set when lines were dropped: from which one on, and why. */
  cut?: { number: number; reason: string };
}

export interface WatchedLog {
  name: string;
  path: string;
  modified: number;
  complete: boolean;
  hits: Map<Probe, Hits>;
}

/** The lines that rules need, gathered during the one pass over the logs. */
export interface LogEvidence extends LogWatcher {
  logs: readonly WatchedLog[];
  probes: ReadonlyMap<Pattern, Probe>;
}

export function isChosen({ names }: LogChoice, log: { name: string; path: string }): boolean {
  return names.length === 0 || names.some((name) => isName(name, log.name));
}

/** The time stamp at the start of a long line, and the part that matched. */
function shorten(text: string, index: number): string {
  return index < HEAD_CHARS ? text.slice(0, 3 * HEAD_CHARS) : `${text.slice(0, HEAD_CHARS)}${excerpt(text, index)}`;
}

export function collectLogEvidence(ruleSet: Pick<RuleSet, 'rules'>): LogEvidence {
  const probes = probesOf(ruleSet.rules);
  const logs: WatchedLog[] = [];
  const linesKept = new Map<Probe, number>();
  let bytesKept = 0;

  /** Whether the probe wants more of this log. */
  function offer(probe: Probe, hits: Hits, { text, number }: LogLine): boolean {
    const { filter, keep } = probe;
    const index = filter ? search(filter, text) : 0;
    // A very long line comes in pieces that overlap, and must not seem to repeat itself.
    if (index === -1 || hits.lines.at(-1)?.number === number) return true;
    const kept = linesKept.get(probe) ?? 0;
    const full = keep !== 'first' && (kept >= LINES_PER_PATTERN || bytesKept >= KEPT_BYTES);
    if (index === TOO_SLOW || full) {
      const lines = `more lines match ${filter ? showPattern(filter) : 'a pattern'} than the ${count(kept, 'line')} kept`;
      hits.cut = { number, reason: filter && index === TOO_SLOW ? tooSlow(filter) : lines };
      return false;
    }
    // A slice would keep alive the whole piece of the log that it was cut from.
    const bytes = Buffer.from(keep === 'lines' ? text : shorten(text, index));
    hits.lines.push({ text: bytes.toString(), number });
    linesKept.set(probe, kept + 1);
    bytesKept += bytes.length + LINE_OVERHEAD_BYTES;
    return keep !== 'first';
  }

  function watch(file: { name: string; path: string; modified: number }): LogWatch | null {
    const open = new Set([...probes.values()].filter((probe) => isChosen(probe.logs, file)));
    if (open.size === 0) return null;
    const log: WatchedLog = {
      ...file,
      complete: false,
      hits: new Map([...open].map((probe) => [probe, { lines: [] }])),
    };
    logs.push(log);
    const all = [...open];
    let candidates: ((line: string) => readonly Probe[]) | undefined;
    return {
      get needles() {
        const everyLine = [...open].some(({ needles }) => needles === null);
        return everyLine ? null : [...new Set([...open].flatMap(({ needles }) => needles ?? []))];
      },
      line(line) {
        if (open.size === 0) return;
        candidates ??= open.size > FEW_PROBES ? indexByNeedle([...open]) : () => all;
        for (const probe of candidates(line.text)) {
          const hits = open.has(probe) && log.hits.get(probe);
          if (hits && !offer(probe, hits, line)) open.delete(probe);
        }
      },
      end(complete) {
        log.complete = complete;
      },
    };
  }

  return { logs, probes, watch };
}
