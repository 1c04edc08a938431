import { clip } from '../../model/text.js';
import { STEP_FAILED, STEP_START } from './endings.js';
import { encloses, type Found, type Passage } from './passage.js';
import { ANY_MARKER } from './runners/all.js';
import type { Runner, Sighting } from './runners/runner.js';
import { MAX_FAILURES_PER_LOG } from './test-failures.js';
import { failedTestsCountedBy } from './totals.js';

/** A line which shows that `missing` more things failed than were read from its log. */
export interface Shortfall {
  line: number;
  text: string;
  missing: number;
}

type Counted = Pick<Sighting, 'test' | 'message' | 'brief' | 'runner'>;

/** How scripts and runners with no reader mark one failed test: `FAIL: parses dates`, `check_disk ... FAILED`. */
export const MARKED_AS_FAILED =
  /^\s*(?:\[ ?FAIL(?:ED)? ?\]:?|FAIL(?:ED)?:|FAIL(?= +\S+$)) +(\S.*)|^\s*(\S.{0,200}?) ?\.{3,} ?\[?FAIL(?:ED)?\]?$/;
const NINJA_TARGET = /^FAILED: (?:\[code=|\S*\/)/;
const TARGET_FAILED = /^g?make: \*\*\* \[.*\] Error \d+$/;
const MAX_QUOTED_LENGTH = 120;
const MAX_NOTED = 4 * MAX_FAILURES_PER_LOG;

/** A runner may state each failure in full, in brief, or both, and several may have one name. */
function failuresAmong(sightings: readonly Counted[]): number {
  const full = sightings.filter(({ brief }) => !brief);
  const listed = sightings.filter(({ brief, message }) => brief && message);
  const told = new Set([...full, ...listed].map(({ test }) => test));
  const onlyNamed = new Set(sightings.flatMap(({ test }) => (told.has(test) ? [] : [test])));
  const inFull = new Set(full.map(({ test }) => test));
  const onlyListed = listed.filter(({ test }) => !inFull.has(test));
  return Math.max(full.length + onlyListed.length, listed.length) + onlyNamed.size;
}

function namesIn(text: string): string[] {
  return text.match(/\w{3,}/g) ?? [];
}

/** Holds the failures that were read from a log against the log's own account of how much failed. */
export class Audit {
  /** The log has too many such lines to keep count of. */
  overflowed = false;
  // All are kept by line, since passages overlap.
  private readonly sightings = new Map<string, Counted>();
  private readonly totals = new Map<number, Shortfall>();
  private readonly marks = new Map<number, Shortfall & { name: string }>();
  private readonly silentSteps = new Map<number, Shortfall>();
  private readonly explained = { step: false, target: false };
  private readUpTo = 0;

  /** What starts at line `before` or later is left for the next passage. */
  add(passage: Passage, found: readonly Found[], before: number): void {
    this.overflowed ||= this.sightings.size + this.totals.size + this.marks.size + this.silentSteps.size > MAX_NOTED;
    if (this.overflowed) return;
    const numberOf = (at: number): number => passage.lines[at]?.number ?? 0;
    for (const { start, test, message = '', brief = false, runner } of passage.runners.sightings)
      this.sightings.set(`${numberOf(start)} ${test}`, { test, message, brief, ...(runner && { runner }) });
    for (const { start, sighting, failure } of found)
      if (!sighting) this.sightings.set(`${numberOf(start)}`, { test: failure.test });

    const [claimed, enclosed] = [passage.mark(found), passage.mark(found.filter(encloses))];
    const running = passage.mark(passage.runners.running);
    // A runner's last failure has no sure end, so it vouches only for the step in which it starts.
    const starts = new Set(found.map(({ start }) => start));
    for (const [at, text] of passage.texts.entries()) {
      const line = numberOf(at);
      if (line < this.readUpTo || line >= before || passage.passing[at]) continue;
      if (passage.circumstances.named)
        this.followSteps({ line, text, missing: 1 }, starts.has(at) || enclosed[at] === 1);
      if (enclosed[at] || running[at]) continue;
      const missing = failedTestsCountedBy(text);
      if (missing > 0) this.totals.set(line, { line, text, missing });
      else if (passage.circumstances.named && !claimed[at] && text.includes('FAIL')) this.noteMark(line, text);
    }
    this.readUpTo = before;
  }

  /** The greatest shortfall. Each may be another sign of the same failures, so they are not added up. */
  finish(): Shortfall | null {
    const all = [...this.unmetTotals(), ...this.unknownMarks(), ...this.silentSteps.values()];
    const worst = all.reduce((a: Shortfall | null, b) => (b.missing > (a?.missing ?? 0) ? b : a), null);
    return worst && { line: worst.line, text: clip(worst.text.trim(), MAX_QUOTED_LENGTH), missing: worst.missing };
  }

  private noteMark(line: number, text: string): void {
    const [, after, before] = MARKED_AS_FAILED.exec(text) ?? [];
    const name = after ?? before;
    if (name && !ANY_MARKER.test(text) && !NINJA_TARGET.test(text))
      this.marks.set(line, { line, text, missing: 1, name });
  }

  /** Each failed step, and each failed target of `make -k`, needs a failure of its own. */
  private followSteps(shortfall: Shortfall, showsFailure: boolean): void {
    const { explained } = this;
    const { text, line } = shortfall;
    explained.step ||= showsFailure;
    if (STEP_START.test(text)) explained.step = explained.target = false;
    else if (TARGET_FAILED.test(text)) {
      if (!explained.target && !showsFailure) this.silentSteps.set(line, shortfall);
      explained.target = false;
    } else if (STEP_FAILED.test(text)) {
      if (!explained.step) this.silentSteps.set(line, shortfall);
      explained.step = true;
    } else explained.target ||= showsFailure;
  }

  private unmetTotals(): Shortfall[] {
    const byRunner = new Map<Runner | undefined, { sightings: Counted[]; totals: Map<string, Shortfall> }>([
      [undefined, { sightings: [], totals: new Map() }],
    ]);
    for (const sighting of this.sightings.values()) {
      const runner = sighting.runner?.totals ? sighting.runner : undefined;
      if (!byRunner.get(runner)?.sightings.push(sighting))
        byRunner.set(runner, { sightings: [sighting], totals: new Map() });
    }
    const runners = [...byRunner.keys()];
    for (const total of this.totals.values())
      byRunner.get(runners.find((runner) => runner?.totals?.test(total.text)))?.totals.set(total.text, total);

    return [...byRunner].flatMap(([runner, { sightings, totals }]) => {
      const lines = [...totals.values()].sort((a, b) => b.missing - a.missing);
      const [greatest] = lines;
      if (!greatest) return [];
      // An unknown runner may print subtotals too.
      const counted = runner && !runner.repeatsTotals ? lines : [greatest];
      const stated = counted.reduce((sum, { missing }) => sum + missing, 0);
      return { ...greatest, missing: stated - failuresAmong(sightings) };
    });
  }

  /** A wrapper may list again what a runner has stated, so only marks that share no name with a failure count. */
  private unknownMarks(): Shortfall[] {
    const known = new Set([...this.sightings.values()].map(({ test }) => namesIn(test ?? '').at(-1)));
    const unknown = [...this.marks.values()].filter(({ name }) => !namesIn(name).some((word) => known.has(word)));
    const unnamed = [...this.sightings.values()].filter(({ runner }) => !runner).length;
    const missing = new Set(unknown.map(({ name }) => name)).size - unnamed;
    return unknown.slice(0, 1).map((mark) => ({ ...mark, missing }));
  }
}
