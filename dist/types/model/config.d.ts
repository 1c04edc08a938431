/** The settings that stand beside `rules:` in a rule file. */
export interface ProjectConfig {
    /** File names of binaries that outlive a test, besides those in an `sbin` folder. */
    daemons: string[];
    /** Cores and logs that match `evidence` belong to the test files that match `tests`. Both are globs. */
    scopes: {
        evidence: string;
        tests: string;
    }[];
    /** Regular expressions for text that a fingerprint should ignore. */
    masks: string[];
    /** Regular expressions for functions or files that a fingerprint should skip. */
    skipFrames: string[];
    /** Regular expressions for secrets. */
    redact: string[];
}
export declare const EMPTY_CONFIG: ProjectConfig;
