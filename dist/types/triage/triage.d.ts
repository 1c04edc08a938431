import { type Report } from '../model/report.js';
import type { TriageOptions } from './options.js';
/**
 * Finds the evidence under a folder and gives each failure a verdict. The report is redacted. It throws only a
 * UsageError, for bad options or rules; any other fault gives a report that blocks.
 */
export declare function triage(options?: TriageOptions): Promise<Report>;
