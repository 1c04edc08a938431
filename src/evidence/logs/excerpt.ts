import type { LogLine } from '../../model/log-watcher.js';
import { ENDING } from './endings.js';
import { GAP, type Line, toLine } from './line.js';
import { GTEST_BANNER, GTEST_EVENT } from './runners/gtest.js';
import type { LineConsumer, LookBack } from './scanner.js';
import { isTrigger, STACK_LINE } from './triggers.js';
import { CTEST_LANE } from './untangle.js';

/** Lines read before and after each marker, and before the end of a failed step or of a named log. */
export const LINES_AROUND = 400;
export const LINES_BEFORE_END = 2000;
/** A stack keeps the reading going for at most this many lines after a marker. */
const MAX_STACK_LINES = 5000;
/** What is held before it is read as one passage. The next passage repeats the last lines. */
const [MAX_PASSAGE_LINES, MAX_PASSAGE_LENGTH, REPEATED_SHARE] = [20_000, 6_000_000, 0.2];

/**
 * Picks the lines of a log that are worth reading, and hands them over in passages. `before` is the number of the line
 * from which the next passage takes over, and is absent for the last.
 */
export class Excerpt implements LineConsumer {
  private lines: Line[] = [];
  private length = 0;
  /** Lines up to this number are wanted, up to `hardLimit` at the most. */
  private wantedUntil = 0;
  private hardLimit = 0;
  private lastSeen = 0;
  /** The last line that was kept with its neighbours. Any kept after it are gtest's lines of progress. */
  private lastInContext = 0;
  /** The RUN lines of tests that have no result yet. */
  private readonly running = new Map<string, Line>();
  private banners: Line[] = [];

  constructor(
    private readonly named: boolean,
    private readonly read: (lines: readonly Line[], before?: number) => void,
  ) {}

  wantsEveryLine(): boolean {
    return this.lastSeen < this.wantedUntil;
  }

  line(raw: LogLine, lookBack: LookBack): void {
    const line = toLine(raw);
    const text = line.text.replace(CTEST_LANE, '');
    const [, event, test = ''] = (text.includes(' ] ') && GTEST_EVENT.exec(text)) || [];
    const progress = event ? event !== 'FAILED' : text.includes('=] ') && GTEST_BANNER.test(text);
    const wanted = line.number <= this.wantedUntil;
    this.lastSeen = line.number;
    if (!progress && isTrigger(text, this.named)) {
      this.catchUp(line.number, lookBack, ENDING.test(text) ? LINES_BEFORE_END : LINES_AROUND);
      [this.wantedUntil, this.hardLimit] = [line.number + LINES_AROUND, line.number + MAX_STACK_LINES];
      this.keepInContext(line);
    } else if (wanted) {
      if (STACK_LINE.test(text))
        this.wantedUntil = Math.min(this.hardLimit, Math.max(this.wantedUntil, line.number + 50));
      this.keepInContext(line);
    } else if (progress) this.keepProgress(line, event === 'RUN' ? undefined : this.running.get(test));

    if (event === 'RUN') this.running.set(test, line);
    else if (event) this.running.delete(test);
    else if (progress)
      this.banners = text.includes('Running') ? [...this.banners.slice(-100), line] : this.banners.slice(0, -1);
    if (this.lines.length >= MAX_PASSAGE_LINES || this.length >= MAX_PASSAGE_LENGTH) this.handOver();
  }

  end(number: number, lookBack: LookBack): void {
    if (this.named || this.running.size > 0) this.catchUp(number, lookBack, LINES_BEFORE_END);
    if (this.lines.length > 0) this.read(this.lines);
  }

  /** A test that began and passed unseen leaves nothing behind, so a long run of them takes no memory. */
  private keepProgress(line: Line, begun: Line | undefined): void {
    if (begun && begun === this.lines.at(-1) && begun.number > this.lastInContext) {
      this.lines.pop();
      this.length -= begun.text.length;
    } else this.keep(line);
  }

  private catchUp(number: number, lookBack: LookBack, most: number): void {
    const missed = number - 1 - this.lastInContext;
    if (missed <= 0) return;
    const earlier = lookBack(Math.min(most, missed));
    const from = earlier[0]?.number ?? number;
    while ((this.lines.at(-1)?.number ?? 0) >= from) this.lines.pop();
    if (earlier.length < missed) this.keep({ text: GAP, number: from - 1, lane: null, flagged: false });
    for (const line of earlier) this.keepInContext(toLine(line));
  }

  private keepInContext(line: Line): void {
    this.keep(line);
    this.lastInContext = line.number;
  }

  private keep(line: Line): void {
    this.lines.push(line);
    this.length += line.text.length;
  }

  private handOver(): void {
    const repeated = this.lines.slice(-Math.ceil(this.lines.length * REPEATED_SHARE));
    const first = repeated[0]?.number ?? 0;
    this.read(this.lines, repeated[repeated.length >> 1]?.number ?? 0);
    const open = [...this.banners, ...this.running.values()].filter(({ number }) => number < first);
    this.lines = [...open.sort((a, b) => a.number - b.number).slice(-MAX_PASSAGE_LINES / 10), ...repeated];
    this.length = repeated.reduce((sum, { text }) => sum + text.length, 0);
  }
}
