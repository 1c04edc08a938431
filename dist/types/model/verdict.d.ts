export declare const VERDICTS: readonly ['new', 'regression', 'infra', 'known', 'expected', 'flaky'];
export type Verdict = (typeof VERDICTS)[number];
/**
 * What a verdict rests on. `fingerprint` is an issue with an equal fingerprint; `similarity` is an issue with a
 * strong match.
 */
export type Basis = 'rule' | 'fingerprint' | 'similarity' | 'retry';
export interface IssueRef {
    /** Null for a foreign tracker's address that shows no number. */
    number: number | null;
    /** Null for `#12` when the repository is not known. */
    url: string | null;
    /** How people write it: `#12`, `owner/repo#12`, `AB#12`, or a short form of a foreign address. */
    label: string;
    title?: string;
}
/** A line or frame that made a rule match. It holds no argument or local value. */
export interface Proof {
    /** Such as `message`, `frame` or `slurmctld.log:88`. */
    where: string;
    text: string;
}
/** A weaker candidate: an issue that looks alike, or a crash or rule that may be behind the failure. */
export interface Related {
    reason: string;
    issue?: IssueRef;
    rule?: string;
    /** Of the crash. */
    fingerprint?: string;
    /** The comment with which someone with write access adopts the cause for `issue`. */
    adopt?: string;
}
/** What the rules, or the issues, say of one failure. */
export interface Ruling {
    verdict: Verdict;
    /** Before `fail-on` is applied. */
    blocking: boolean;
    basis: Basis | null;
    rule: string | null;
    issue: IssueRef | null;
    /** One sentence that a person can check. */
    reason: string;
    proof: Proof[];
    /**
     * For a `regression`: the tested code certainly has the fix, by ancestry or by a released version. A pre-release
     * version alone leaves it false, and then no issue is reopened.
     */
    fixInCode: boolean;
}
/** Whether `commit` is in the tested commit's history; null if that cannot be told. */
export type Ancestry = (commit: string) => Promise<boolean | null>;
