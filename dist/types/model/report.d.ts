import type { Source } from './failure.js';
import type { Frame, Location } from './frame.js';
import type { Related, Ruling, Verdict } from './verdict.js';
export declare const REPORT_SCHEMA_VERSION = 1;
export type RunEvent = 'push' | 'pull-request' | 'merge-queue' | 'schedule' | 'other';
/** One attempt of one job. */
export interface Run {
    id: string;
    attempt: number;
    /** Tells the legs of a matrix apart: `test (3.12)`. */
    job: string;
    /** The commit that people know: a pull request's head, not its merge commit. */
    commit: string | null;
    /** Without `refs/heads/`; a pull request's source branch. */
    branch: string | null;
    host: string | null;
    /** ISO 8601. */
    time: string;
    url: string | null;
    workflow?: string;
    event?: RunEvent;
    pullRequest?: number;
    fork?: boolean;
    defaultBranch?: string;
    /** The CI system's own id of this job. */
    jobId?: string;
}
/** JUnit elements only. Tests that passed on retry are in `flaky`, not in `failed`. */
export interface TestCounts {
    total: number;
    failed: number;
    skipped: number;
    flaky: number;
}
export interface ReportedCrash {
    binary: string | null;
    signal: string | null;
    hang: boolean;
}
export interface ReportedFailure extends Ruling {
    source: Source;
    test: string | null;
    type: string | null;
    message: string;
    signature: string;
    fingerprint: string;
    /** Failures with the same `cause` are shown as one: a fingerprint, or `rule:` and the id of the rule that matched. */
    cause: string;
    /** It only follows from its cause: a timeout after a daemon's crash. */
    fallout: boolean;
    frames: Frame[];
    /** In the repository. */
    location: Location | null;
    /** The report, log or core that it was read from. */
    evidence: Location | null;
    /** The text that states the failure, cut to size. For a core: every thread's backtrace, without values. */
    trace: string;
    crash: ReportedCrash | null;
    related: Related[];
    /** Advice that changes no verdict: what history shows, why a label did not waive, which disk is full. */
    notes: string[];
    /** YAML for a rule that would match, on the first failure of each `new` cause. */
    suggestedRule?: string;
    /** In a merged report: the job that it came from. */
    job?: string;
}
/** A reason to block that is not a failure: what ran does not vouch for the whole job. */
export interface Gap {
    /** `stopped`: the test run ended early. `evidence`: a file is cut off, missing or past a limit. */
    kind: 'stopped' | 'evidence' | 'internal';
    reason: string;
    /** False only under `fail-on: none`. */
    blocking: boolean;
    /** In a merged report: the job that it came from. */
    job?: string;
}
/** One job of a merged report. */
export interface MergedJob {
    run: Run | null;
    ok: boolean;
    tests: TestCounts;
    versions: Record<string, string>;
    facts: Record<string, string>;
}
export interface Report {
    schemaVersion: typeof REPORT_SCHEMA_VERSION;
    /** No failure and no gap blocks. */
    ok: boolean;
    run: Run | null;
    versions: Record<string, string>;
    facts: Record<string, string>;
    tests: TestCounts;
    failures: ReportedFailure[];
    incomplete: Gap[];
    /** Something blocks, and all of it is `infra` or a run cut short by a waived cause. */
    worthRerun: boolean;
    /** Present when the user chose which verdicts block. Empty: the report only advises, and `ok` is true. */
    failOn?: Verdict[];
    /** A hash of the rules that gave the verdicts. */
    rulesDigest: string | null;
    /** How many issues were compared, and whether that is all of them. Null if none were read. */
    issuesRead: {
        count: number;
        complete: boolean;
    } | null;
    warnings: string[];
    /** Only in a merged report. */
    jobs?: MergedJob[];
}
