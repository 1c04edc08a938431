import type { Failure } from '../../model/failure.js';
import { TEARDOWN_MARK } from '../../traces/read-failure.js';
import type { Audit } from './audit.js';
import type { Line } from './line.js';
import { OpenRuns } from './open-runs.js';
import { type Circumstances, type Found, Passage } from './passage.js';
import type { Runner, Sighting, Stop } from './runners/runner.js';
import { compatible, lacksDetail, sameStatement, statementOf, TestIndex } from './sameness.js';
import { stepFailures } from './step-failures.js';
import { keepSurroundings, lastLinesOf } from './surroundings.js';
import { MAX_FAILURES_PER_LOG, testFailures } from './test-failures.js';

/** Characters of trace and output kept for all the failures of one log. Later failures keep their message and frames. */
const MAX_KEPT_TEXT = 24 * 1024 * 1024;

interface Entry {
  failure: Failure;
  brief: boolean;
  runner: Runner | undefined;
}

function inTeardown({ message }: Failure): boolean {
  return message.endsWith(TEARDOWN_MARK);
}

/** The failures of one log, gathered passage by passage. */
export class LogReading {
  guess: { failure: Failure; score: number } | null = null;
  /** Of a named log in which nothing was found or guessed. */
  lastLines = '';
  /** The log itself says that a step failed. */
  failed = false;
  /** It has more failures than are kept. */
  overflowed = false;
  private readonly entries: Entry[] = [];
  private readonly byTest = new TestIndex<Entry>();
  private readonly nameless = new Set<string>();
  /** `at` is a line's number here. */
  private readonly stops: Stop[] = [];
  private readonly openRuns = new OpenRuns();
  private readonly passedLater = new Set<string>();
  private keptText = 0;

  constructor(
    private readonly path: string,
    private readonly circumstances: Circumstances,
    private readonly audit?: Audit,
  ) {}

  /** What starts at line `before` or later is left for the next passage, which repeats those lines. */
  read(lines: readonly Line[], before = Infinity): { passage: Passage; found: Found[] } {
    const passage = new Passage(lines, this.circumstances, before === Infinity);
    const { named, outcome, consulted } = this.circumstances;
    const numberOf = (at: number): number => passage.lines[at]?.number ?? 0;
    const place = ({ failure, start }: Found): Failure =>
      Object.assign(failure, { evidence: { path: this.path, line: numberOf(start) } });
    const tests = testFailures(passage);
    const steps = (named && outcome !== 'success') || consulted ? stepFailures(passage, tests) : null;
    const found = [...tests, ...(named && steps ? steps.failures : [])].filter(({ start }) => numberOf(start) < before);
    if (this.keptText <= MAX_KEPT_TEXT) keepSurroundings(passage, found);
    for (const one of found) this.add(place(one), one.sighting);
    this.audit?.add(passage, found, before);
    if (this.audit) this.openRuns.add(passage, tests);

    this.failed ||= steps?.failed === true;
    if (steps?.guess && steps.guess.score > (this.guess?.score ?? 0)) {
      keepSurroundings(passage, [steps.guess], found);
      this.guess = { failure: place(steps.guess), score: steps.guess.score };
    }
    if (named && passage.final && !this.guess && this.entries.length === 0) this.lastLines = lastLinesOf(passage);
    const { stops, passedLater } = passage.runners;
    for (const stop of stops) {
      if (stop.unfinished && (!passage.final || outcome === 'success')) continue;
      if (!passage.passing[stop.at] && this.stops.length < MAX_FAILURES_PER_LOG)
        this.stops.push({ ...stop, at: numberOf(stop.at) });
    }
    for (const test of outcome === 'success' ? passedLater : []) this.passedLater.add(test);
    return { passage, found };
  }

  /** `unexplainedStops` are signs that the run stopped early, in a log that shows no failure. */
  finish(): { failures: Failure[]; unexplainedStops: string[] } {
    for (const { failure } of this.entries) failure.passedOnRetry ||= this.passedLater.has(failure.test ?? '');
    const lineOf = (failure: Failure): number => failure.evidence?.line ?? 0;
    const failures = this.entries.map(({ failure }) => failure).sort((a, b) => lineOf(a) - lineOf(b));
    const lasting = failures.filter(({ passedOnRetry }) => !passedOnRetry);
    const unexplainedStops = new Set<string>();
    const unended = this.openRuns.stops();
    // A rule may waive the likeliest lines too.
    if (this.guess && unended[0]) this.guess.failure.stoppedRun ??= unended[0].reason;
    const stops = [...this.stops, ...unended].sort((a, b) => a.at - b.at);
    let after = 0;
    for (const { at, reason, foretold, unfinished } of stops) {
      while (after < lasting.length && lineOf(lasting[after] as Failure) <= at) after++;
      const cause = foretold ? lasting[after] : (lasting[after - 1] ?? lasting[after]);
      if (cause) cause.stoppedRun ??= reason;
      else if (!foretold && !unfinished && failures.length === 0) unexplainedStops.add(reason);
    }
    return { failures, unexplainedStops: [...unexplainedStops] };
  }

  /** Runners state a failure as it happens and again at the end, and some repeat a test that fails. */
  private add(failure: Failure, sighting: Sighting | undefined): void {
    const { brief = false, runner } = sighting ?? {};
    const earlier = failure.test === null ? [] : this.byTest.find(failure.test);
    const same = earlier.find((other) => {
      if (other.failure.test !== failure.test && (other.runner !== runner || !(brief || other.brief))) return false;
      if (failure.testFile && other.failure.testFile && failure.testFile !== other.failure.testFile) return false;
      if (lacksDetail(failure) || lacksDetail(other.failure)) return true;
      if (brief !== other.brief && inTeardown(failure) !== inTeardown(other.failure))
        return sameStatement(other.failure, failure);
      if (brief !== other.brief) return compatible(other.failure, failure) || other.failure.test === failure.test;
      return sameStatement(other.failure, failure) && compatible(other.failure, failure);
    });
    if (same) {
      const fuller = !lacksDetail(failure) && (lacksDetail(same.failure) || (same.brief && !brief));
      const stoppedRun = same.failure.stoppedRun ?? failure.stoppedRun;
      const passedOnRetry = same.failure.passedOnRetry && failure.passedOnRetry;
      if (fuller)
        Object.assign(same, { failure: { ...failure, testFile: failure.testFile ?? same.failure.testFile }, brief });
      Object.assign(same.failure, { stoppedRun, passedOnRetry });
      return;
    }
    const key = `${statementOf(failure)} ${JSON.stringify(failure.frames.slice(0, 8))}`;
    if (failure.test === null && this.nameless.has(key)) return;
    if (this.entries.length >= MAX_FAILURES_PER_LOG) {
      this.overflowed = true;
      return;
    }
    this.keptText += failure.trace.length + failure.output.length + (failure.surroundings?.length ?? 0);
    const entry = {
      failure: this.keptText > MAX_KEPT_TEXT ? { ...failure, trace: '', output: '', surroundings: '' } : failure,
      brief,
      runner,
    };
    this.entries.push(entry);
    this.nameless.add(key);
    if (failure.test !== null) this.byTest.add(failure.test, entry);
  }
}
