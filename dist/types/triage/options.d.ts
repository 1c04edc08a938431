import type { CoreOptions } from '../evidence/cores/options.js';
import type { IssueSource } from '../model/issue-knowledge.js';
import type { Logger } from '../model/logger.js';
import type { Run } from '../model/report.js';
import type { Ancestry, Verdict } from '../model/verdict.js';
export interface TriageOptions {
    /** Where evidence and source files are looked for. Default: the current folder. */
    dir?: string;
    /** Globs, relative to `dir` or absolute. Each list replaces the search for its kind. */
    junit?: readonly string[];
    logs?: readonly string[];
    cores?: readonly string[];
    backtraces?: readonly string[];
    binaries?: readonly string[];
    /** Folders of downloaded evidence, searched like `dir` whatever the age of their files. */
    extraDirs?: readonly string[];
    /** Logs of the job's own steps, read in addition to the rest as if a glob had named them. */
    extraLogs?: readonly string[];
    /** Files, folders or the names of packs. Default: `.github/dejafail.yml` under `dir`, if it is there. */
    rules?: readonly string[];
    /** The path of what `gh issue list --json` printed, or another source of issues. */
    issues?: string | IssueSource;
    /** By the file name of a binary; `*` stands for everything else. */
    versions?: Readonly<Record<string, string>>;
    /** A command that prints the version of a crashed binary's installation. */
    versionCommand?: string;
    facts?: Readonly<Record<string, string>>;
    /** How the test step ended, if that is known. */
    outcome?: 'success' | 'failure';
    repeatsAreRetries?: boolean;
    /** Whether passing on retry waives a failure. Default: true. */
    retryWaives?: boolean;
    /** The verdicts that block; empty for none. Default: as each verdict and rule says. */
    failOn?: readonly Verdict[];
    /** When the job began, in epoch milliseconds. Older files are not its evidence, unless a glob names them. */
    since?: number;
    /** How cores outside `dir` are found and how all are read. */
    coreOptions?: CoreOptions;
    /** Default: asks git in `dir`. */
    ancestry?: Ancestry;
    run?: Run | null;
    /** Values to redact, besides those of secret-looking environment variables. */
    secrets?: readonly string[];
    /** Regular expressions to redact. */
    redact?: readonly string[];
    /** What went wrong while preparing the evidence; both end up in the report, and `gaps` block. */
    warnings?: readonly string[];
    gaps?: readonly string[];
    log?: Logger;
}
