import type { LogLine } from '../../model/log-watcher.js';
import { stripAnsi } from '../../model/text.js';
import { shortenLine } from '../../traces/trace.js';

/** A line as the program printed it, without what the CI system and the tools in between put before it. */
export interface Line {
  text: string;
  number: number;
  /** Which of several interleaved streams it belongs to: a container, a rank, a package. */
  lane: string | null;
  /** The CI system or a build tool marked it as an error. */
  flagged: boolean;
  /** The test that printed it, where `go test -json` says. */
  goTest?: string;
}

/** Stands where lines were skipped. */
export const GAP = '[…]';

const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const MOMENT = String.raw`(?:(?:\d{4}-)?\d\d-\d\d[T ])?${CLOCK}(?:Z|[+-]\d\d:?\d\d)?`;
const STAMPS = [
  // `gh run view --log` puts the job and the step first; GitLab adds the number of the stream.
  String.raw`(?:[^\t]{1,200}\t[^\t]{1,200}\t\ufeff?(?=\d{4}-))?${MOMENT}(?: \d\d[OE][ +]|>? |$)`,
  String.raw`\[${MOMENT}\](?:[ iWE]:\t ?| |$)`,
  String.raw`(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [ \d]\d|\d{4}/\d\d/\d\d) ${CLOCK}(?: UTC| [\w.-]{1,64} kernel:)?(?: |$)`,
  // PostgreSQL's TAP tests add the time since the line before.
  String.raw`\[${CLOCK}\]\(\d{1,6}\.\d{3}s\)(?: |$)`,
  // The time since the start, or since the line before.
  String.raw`[[<]\+\d{1,6}(?:\.\d{1,6})?m?s[\]>](?: |$)`,
  // The Open Build Service counts seconds, and Linux microseconds.
  String.raw`\[ {0,5}\d{1,7}(?:s|\.\d{6})\](?:\[ {0,6}[CT]\d{1,7}\])?(?: |$)`,
  String.raw`\[xUnit\.net ${CLOCK}\] ?`,
  String.raw`(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), \d\d \w{3} \d{4} ${CLOCK} GMT ?`,
];
const LANES = [
  String.raw`(#\d{1,4}) \d{1,6}\.\d{1,3}(?: |$)`,
  String.raw`([a-z][\w.-]{0,60}[-_]\d{1,3}) {1,40}\|(?: |$)`,
  String.raw`\[(JVM-\d+|rank\d+|default\d+|pod/[^\]]{1,200})\]:?(?: |$)`,
  String.raw`([@\w/.-]{1,80}:(?:test|build|lint|e2e)(?::[\w-]{1,30})?):(?: |$)`,
];
const LABELS = [
  String.raw`(##\[error\]|::error(?: [^:]{0,500})?::|\[error\](?: |$)|\[ERROR\] (?=\s*at ))`,
  String.raw`\[(?:info|INFO|warn)\](?: |$)`,
  String.raw` {0,12}\[(?:junit\d?|java|javac|exec|testng)\](?: |$)`,
  ' {2}[12]>(?: |$)',
  // Android's logcat, after its time: process, thread, level and tag.
  String.raw`(?<=\.\d{3} ) {0,4}\d{1,7} {1,5}\d{1,7} [VDIWEF] [\w.-]{1,40} {0,8}:(?: |$)`,
  String.raw`\ufeff|\0+`,
  // Ginkgo's progress, which a crash does not end with a line break.
  '•[•SP]*(?=panic: |fatal error: )',
];
const PREFIX = new RegExp([...STAMPS, ...LANES, ...LABELS].join('|'), 'y');
const MAX_PREFIXES = 6;

/** `go test -json` wraps each line of output in an event. */
function fromGoEvent(line: Line): Line {
  try {
    const event: { Output?: unknown; Package?: unknown; Test?: unknown } = JSON.parse(line.text);
    if (typeof event.Output !== 'string') return { ...line, lane: 'events' };
    const goTest = typeof event.Test === 'string' ? event.Test : undefined;
    return { ...line, text: event.Output.trimEnd(), lane: String(event.Package), goTest };
  } catch {
    return line;
  }
}

export function toLine({ text: raw, number }: LogLine): Line {
  const whole = stripAnsi(shortenLine(raw));
  const line: Line = { text: whole, number, lane: null, flagged: false };
  let start = 0;
  for (let count = 0; count < MAX_PREFIXES; count++) {
    PREFIX.lastIndex = start;
    const match = PREFIX.exec(whole);
    if (!match) break;
    start = PREFIX.lastIndex;
    line.lane = match[1] ?? match[2] ?? match[3] ?? match[4] ?? line.lane;
    line.flagged ||= match[5] !== undefined;
  }
  line.text = whole.slice(start).trimEnd();
  if (line.text.includes('\u00a0')) line.text = line.text.replaceAll('\u00a0', ' ');
  return line.text.startsWith('{"Time":"') || line.text.startsWith('{"ImportPath":"') ? fromGoEvent(line) : line;
}
