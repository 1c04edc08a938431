import type { Crash } from './crash.js';
import type { Frame, Location } from './frame.js';
/** `core` includes saved backtraces; `job` is a failed step that left nothing better. */
export type Source = 'junit' | 'log' | 'core' | 'job';
/** When a test ran, in epoch milliseconds. */
export interface TestWindow {
    start: number;
    end: number;
    /** When the first test of its file or suite began. */
    fileStart: number;
}
export interface ParentLog {
    test: string;
    trace: string;
    /** A report lists the parent as failed, so each entry counts unless the source shows that it only logs. */
    presumed?: boolean;
}
/** A failure as the evidence shows it. Nothing in it is redacted or cut to size yet. */
export interface Failure {
    source: Source;
    test: string | null;
    /** The test's source file or, where the evidence names none, its class or suite. */
    testFile: string | null;
    /** The exception's class or the kind of assertion. */
    type: string | null;
    /** What went wrong, without the stack. */
    message: string;
    /** A report's own `message` attribute, which may say something else. For rules only: it is never published. */
    reportedMessage?: string;
    /** The text that states the failure, stack included. For a core: the backtrace without values. */
    trace: string;
    /** What the test printed. */
    output: string;
    /** For a failure in a log, the lines around it that are no other test's. Only linking reads them. */
    surroundings?: string;
    /** What a Go subtest's parents logged. They fail with it, so only the source shows whether they also failed a check. */
    parentLogs?: ParentLog[];
    frames: Frame[];
    crash: Crash | null;
    /** The `file` and `line` that the report gives, for when no frame is in the repository. */
    declared: Location | null;
    /** The report, log or core that it was read from, relative to the triaged folder where it is inside. */
    evidence: Location | null;
    window: TestWindow | null;
    passedOnRetry: boolean;
    /** Set when this failure ended the test run early: "the test binary aborted", "pytest stopped at -x". */
    stoppedRun: string | null;
    /** Set when the evidence could not be read (a core without gdb). Such a failure is never linked or waived. */
    unreadable: string | null;
}
/** What names a failure's cause. */
export interface Identity {
    /** `v1:` and 16 hex digits. */
    fingerprint: string;
    /** For people: `NoSuchJobException in load < processFinishedJob`. */
    signature: string;
    /** Where the evidence shows no statement: the lines of its function in the checkout that would fail the same way. */
    lookAlikeLines?: number[];
}
export type IdentifiedFailure = Failure & Identity;
export declare function createFailure(fields: Pick<Failure, 'source' | 'message'> & Partial<Failure>): Failure;
/** Whether it is of a GoogleTest or Go test, which may have gone on after a failed check. */
export declare function mayHoldSeveralChecks({ trace, parentLogs }: Failure): boolean;
/** The `stoppedRun` of a test that took its process with it. */
export declare function endedDuring(test: string | null): string;
