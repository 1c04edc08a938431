import type { EvidenceFile } from '../../../model/findings.js';
import type { LogLine, LogWatch } from '../../../model/log-watcher.js';
import { stripAnsi } from '../../../model/text.js';
import { readHead } from '../../chunks.js';
import type { Excerpt } from './excerpt.js';
import { createFinder, type Finder } from './needles.js';
import type { LineConsumer, LookBack } from './scanner.js';
import { readerNeedles } from './triggers.js';

/** From this size on, it pays to tune the search to a sample of the log. */
const LARGE_LOG_BYTES = 16 * 1024 * 1024;
const SAMPLE_BYTES = 256 * 1024;
/** After so many lines, the rules are asked whether they still need all their needles. */
const LINES_BETWEEN_ASKING = 20_000;
const MAX_KEPT_FINDERS = 32;
const LF = 0x0a;
const finders = new Map<string, Finder>();

/** The longest stretch that is the same in every encoding that a log may have. */
function asciiPart(needle: string): string {
  return needle.split(/[^ -~\t]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Null if the rules need every line. */
function needlesOf(watch: LogWatch | null): string[] | null {
  const needles = watch ? watch.needles?.map(asciiPart) : [];
  return needles?.every(({ length }) => length >= 2) ? needles : null;
}

function finderFor({ path, size, named }: EvidenceFile, forReaders: boolean, watched: readonly string[]): Finder {
  const build = (sample?: Buffer): Finder =>
    createFinder(
      [...(forReaders ? readerNeedles(named) : []), ...watched.map((text) => ({ text, ignoreCase: true }))],
      sample,
    );
  if (size >= LARGE_LOG_BYTES) return build(readHead(path, SAMPLE_BYTES));
  const key = `${forReaders} ${named}\n${watched.join('\n')}`;
  if (finders.size > MAX_KEPT_FINDERS) finders.clear();
  return finders.get(key) ?? (finders.set(key, build()).get(key) as Finder);
}

/** Shares one pass over a log between the readers and the rules. The readers get the same lines whatever the rules ask for. */
export class WatchedLog implements LineConsumer {
  find: Finder;
  private watched: string[] | null;
  private findForReaders: Finder | undefined;
  private findForRules: Finder | undefined;
  private linesSeen = 0;

  constructor(
    private readonly file: EvidenceFile,
    private readonly excerpt: Excerpt,
    private readonly watch: LogWatch | null,
  ) {
    this.watched = needlesOf(watch);
    this.find = finderFor(file, true, this.watched ?? []);
  }

  wantsEveryLine(): boolean {
    return this.watched === null || this.excerpt.wantsEveryLine();
  }

  ignoresBoth(bytes: Buffer, first: number, second: number): boolean {
    if (!this.excerpt.ignoresBoth(bytes, first, second)) return false;
    if (!this.watched?.length) return true;
    this.findForRules ??= finderFor(this.file, false, this.watched);
    return this.findForRules(bytes, bytes.lastIndexOf(LF, first) + 1, bytes.indexOf(LF, second)).length === 0;
  }

  line(line: LogLine, lookBack: LookBack, holds: (find: Finder) => boolean): void {
    const { excerpt, watch } = this;
    if (!watch) {
      excerpt.line(line, lookBack);
      return;
    }
    watch.line({ text: stripAnsi(line.text), number: line.number });
    this.findForReaders ??= finderFor(this.file, true, []);
    if (excerpt.wantsEveryLine() || holds(this.findForReaders)) excerpt.line(line, lookBack);
    if (++this.linesSeen % LINES_BETWEEN_ASKING === 0) this.dropSpentNeedles();
  }

  end(number: number, lookBack: LookBack): void {
    this.excerpt.end(number, lookBack);
  }

  private dropSpentNeedles(): void {
    const watched = needlesOf(this.watch);
    if (watched?.length === this.watched?.length) return;
    [this.watched, this.findForRules] = [watched, undefined];
    this.find = finderFor(this.file, true, watched ?? []);
  }
}
