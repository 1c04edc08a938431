import type { ProjectConfig } from './config.js';
import type { IdentifiedFailure } from './failure.js';
import type { Report } from './report.js';
import type { Ancestry, IssueRef, Related, Ruling } from './verdict.js';
export interface IssueQuestion {
    /** Each with the issue that its rule names, if a rule matched. */
    failures: readonly {
        failure: IdentifiedFailure;
        named: IssueRef | null;
    }[];
    config: ProjectConfig;
    ancestry: Ancestry;
}
export interface IssueAnswer {
    /** What the issues alone say; null if none matches. For a `named` issue, its `issue` is that one, filled in. */
    ruling: Ruling | null;
    /** The issue was closed as completed, so a rule that names it no longer waives. */
    fixed?: boolean;
    related: Related[];
    notes: string[];
}
export interface IssueAnswers {
    /** One for each failure asked about, in order. */
    answers: IssueAnswer[];
    read: Report['issuesRead'];
    warnings: string[];
}
/** A file of issues or a repository's own. Asked at most once a run, and only if something failed. */
export type IssueSource = (question: IssueQuestion) => Promise<IssueAnswers>;
