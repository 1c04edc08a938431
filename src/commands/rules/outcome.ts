/** What a rule tool prints, and how it ends. */
export interface ToolOutcome {
  lines: string[];
  /** 0: all is well; 1: something needs mending; 2: the rules cannot be used. */
  exitCode: 0 | 1 | 2;
}
