import { count } from '../../model/text.js';
import type { Allowance } from './allowance.js';
import { type CaseTiming, SuiteClock } from './clock.js';
import { couldNotRun, wasInterrupted } from './dialects.js';
import { parseAttributes } from './element.js';
import { HeldElements, MAX_HELD_ELEMENTS } from './held-elements.js';
import { MAX_ELEMENT_BYTES, type SplitterEvents, type TextElement } from './splitter.js';
import { attributeReader } from './start-tag.js';
import { type Attempt, Tally } from './tally.js';
import { decodeOutput, outcomeOf, problemsOf, type RawCase } from './test-case.js';

export const MAX_SUITE_DEPTH = 1000;

export interface ReaderSettings {
  repeatsAreRetries: boolean;
  /** When the report was written, if the tests' windows are wanted. */
  written: number | null;
  /** Past it, failing cases are only counted. */
  allowance: Allowance;
}

interface Suite {
  attributes: string;
  /** The names of this suite and those around it. */
  path: string;
  clock: SuiteClock | null;
  output: HeldElements;
  failed: { attempt: Attempt; timing: CaseTiming | undefined }[];
  /** Failures seen within it, and those of its totals that an inner suite has been blamed for. */
  accountedFor: number;
  showsError: boolean;
  showsFailure: boolean;
}

const nameOf = attributeReader('name');
const IDENTIFYING = [nameOf, attributeReader('classname'), attributeReader('file')];
const TOTALS = [attributeReader('failures'), attributeReader('errors')];

/** Some writers count a test under both totals, so where both kinds are shown only the larger total must be met. */
function claimedBy({ attributes, showsError, showsFailure }: Suite): number {
  const [failures = 0, errors = 0] = TOTALS.map((read) => Math.max(0, Number(read(attributes)) || 0));
  return showsError && showsFailure ? Math.max(failures, errors) : failures + errors;
}

function newCase(attributes: string): RawCase {
  return { attributes, problems: new HeldElements(), output: new HeldElements(), skipped: null };
}

/** Follows the suites and cases of one report. */
export class ReportReader implements SplitterEvents {
  readonly tally = new Tally();
  /** What could hide a failure, each with its fix. */
  readonly doubts = new Set<string>();
  root: string | null = null;
  isJUnit = false;
  private openRoots = 0;
  private current: RawCase | null = null;
  private readonly suites: Suite[] = [];
  private suite: Suite;

  constructor(private readonly settings: ReaderSettings) {
    this.suite = this.newSuite('', null);
  }

  open(name: string, attributes: string): void {
    this.root ??= name;
    if (name === this.root) this.openRoots++;
    if (name !== 'testcase' && name !== 'testsuite' && name !== 'testsuites') return;
    this.isJUnit = true;
    this.closeCase();
    if (name === 'testcase') this.current = newCase(attributes);
    else if (this.suites.length >= MAX_SUITE_DEPTH) this.damaged(`its suites nest more than ${MAX_SUITE_DEPTH} deep`);
    else {
      this.suites.push(this.suite);
      this.suite = this.newSuite(attributes, this.suite);
    }
  }

  close(name: string): void {
    if (name === this.root) this.openRoots--;
    if (name === 'testcase') this.closeCase();
    else if (name === 'testsuite' || name === 'testsuites') this.closeSuite();
  }

  onlyCounts(): boolean {
    return this.isJUnit && !this.current && !this.suite.clock && !this.settings.repeatsAreRetries;
  }

  passed(amount: number): void {
    this.tally.count('passed', amount);
  }

  text(element: TextElement): void {
    const { current } = this;
    if (element.name === 'system-out' || element.name === 'system-err') (current ?? this.suite).output.add(element);
    else if (element.name === 'skipped' && !couldNotRun(element)) {
      if (current) current.skipped = element;
    } else {
      this.suite[/error$/i.test(element.name) ? 'showsError' : 'showsFailure'] = true;
      if (current) current.problems.add(element);
      else if (this.suites.length > 0) this.addSuiteError(element);
    }
  }

  damaged(problem: string): void {
    this.doubts.add(`${problem}, so failures may be missing. Mend the tool that writes it.`);
  }

  /** Closes what a cut left open. False if anything was. */
  end(): boolean {
    const whole = this.openRoots <= 0 && this.suites.length === 0 && this.current === null;
    this.closeCase();
    for (const suite of [this.suite, ...this.suites]) this.settle(suite);
    return whole;
  }

  private newSuite(attributes: string, parent: Suite | null): Suite {
    const { written, repeatsAreRetries } = this.settings;
    const clock = written === null ? null : new SuiteClock(attributes, written, parent?.clock ?? null);
    const path = repeatsAreRetries ? `${parent?.path}\0${nameOf(attributes)}` : '';
    return {
      attributes,
      path,
      clock,
      output: new HeldElements(),
      failed: [],
      accountedFor: 0,
      showsError: false,
      showsFailure: false,
    };
  }

  private closeCase(): void {
    const { current: raw, suite } = this;
    if (!raw) return;
    this.current = null;
    const outcome = outcomeOf(raw);
    const timing = suite.clock?.add(raw.attributes);
    const key = this.settings.repeatsAreRetries ? this.keyOf(raw) : null;
    const shown = raw.problems.elements.length;
    if (outcome === 'passed' || outcome === 'skipped') {
      suite.accountedFor += shown;
      if (wasInterrupted(raw.attributes, suite.attributes)) {
        this.doubts.add('pytest was interrupted, so later tests did not run. Find out what stopped it.');
      }
      this.tally.add({ outcome, problems: [], window: null, suiteOutput: '' }, key);
      return;
    }
    suite.accountedFor += Math.max(1, shown);
    if (!this.mayKeep(Math.max(1, shown), raw.problems, raw.output)) {
      this.tally.count(outcome);
      return;
    }
    const attempt = { outcome, problems: problemsOf(raw, suite.attributes), window: null, suiteOutput: '' };
    suite.failed.push({ attempt, timing });
    this.tally.add(attempt, key);
  }

  private keyOf({ attributes }: RawCase): string {
    // Copied, because a slice would keep its whole chunk of the file in memory.
    return Buffer.from([this.suite.path, ...IDENTIFYING.map((read) => read(attributes))].join('\0'), 'latin1').toString(
      'latin1',
    );
  }

  private addSuiteError(element: TextElement): void {
    const { suite } = this;
    suite.accountedFor++;
    const raw = newCase('');
    if (!this.mayKeep(1, raw.problems.add(element))) return;
    const problems = problemsOf(raw, suite.attributes);
    const attempt: Attempt = { outcome: 'failed', problems, window: null, suiteOutput: '' };
    suite.failed.push({ attempt, timing: undefined });
    this.tally.addSuiteError(attempt);
  }

  private mayKeep(failures: number, ...parts: HeldElements[]): boolean {
    let bytes = 0;
    for (const part of parts) {
      bytes += part.bytes;
      if (!part.lost) continue;
      const limit = `${MAX_ELEMENT_BYTES / 2 ** 20} MiB or ${count(MAX_HELD_ELEMENTS, 'element')}`;
      this.doubts.add(
        `a failed test's <${part.lost}> is over ${limit}, and only that much was read. Have the test print less.`,
      );
    }
    return this.settings.allowance.take(failures, bytes);
  }

  private closeSuite(): void {
    this.closeCase();
    const { suite } = this;
    const parent = this.suites.pop();
    if (!parent) return;
    this.suite = parent;
    this.settle(suite);
    const claimed = claimedBy(suite);
    if (claimed > suite.accountedFor) {
      const name = parseAttributes(suite.attributes).name;
      this.doubts.add(
        `${name ? `suite "${name}"` : 'a suite'} counts ${count(claimed, 'failure or error', 'failures and errors')} ` +
          `but shows ${suite.accountedFor}. Look in the test runner's log for the rest.`,
      );
    }
    parent.accountedFor += Math.max(claimed, suite.accountedFor);
    parent.showsError ||= suite.showsError;
    parent.showsFailure ||= suite.showsFailure;
  }

  private settle({ failed, output, clock }: Suite): void {
    const wanted =
      output.bytes > 0 && failed.some(({ attempt }) => attempt.problems.some((problem) => !problem.output));
    const suiteOutput = wanted && this.mayKeep(0, output) ? decodeOutput(output) : '';
    for (const { attempt, timing } of failed) {
      attempt.suiteOutput = suiteOutput;
      attempt.window = timing && clock ? clock.windowOf(timing) : null;
    }
  }
}
