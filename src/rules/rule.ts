import type { ProjectConfig } from '../model/config.js';
import type { IssueRef } from '../model/verdict.js';

// The compiled form of a rule file. It is plain JSON, so that packs are compiled when the project is built.

/** Text to look for. It may hold `${name}` for a captured value. */
export interface Pattern {
  source: string;
  regex?: true;
  ignoreCase?: true;
  /** For a log or error pattern: every matching line holds one of these, in lower case. Absent if nothing is certain. */
  needles?: string[];
  /** The captured values that it names. */
  uses?: string[];
  /** One of `uses` that every match holds as it was captured. */
  requires?: string;
  /** For a log pattern with `uses`: a regular expression for the lines that it could match, whatever the values. */
  loose?: string;
}

/** A whole name: a string in which `*` stands for anything, or a regular expression. */
export type Name = string | Pattern;

export interface LogChoice {
  /** Empty for every log. */
  names: Name[];
  /** Without such a log the condition reads an empty one, instead of being unknown. */
  optional?: true;
}

export type TextField = 'message' | 'trace' | 'output' | 'error';

export type FailureCondition =
  | { kind: 'text'; field: TextField; pattern: Pattern }
  | { kind: 'test' | 'type' | 'source' | 'fingerprint' | 'stack'; names: Name[] };

/** Each of these stands inside a `crash`. */
export type CrashCondition =
  | { kind: 'binary' | 'signal' | 'frames' | 'function' | 'file' | 'library'; names: Name[] }
  | { kind: 'hang'; value: boolean }
  | { kind: 'title' | 'backtrace'; pattern: Pattern };

export type LogCondition =
  | { kind: 'line'; logs: LogChoice; pattern: Pattern }
  | { kind: 'order'; logs: LogChoice; patterns: Pattern[] }
  | { kind: 'delay'; logs: LogChoice; from: Pattern; to: Pattern; seconds: number }
  | { kind: 'repeat'; logs: LogChoice; pattern: Pattern; times: number };

export interface CaptureCondition {
  kind: 'for-some' | 'for-all';
  from: TextField | LogChoice;
  capture: Pattern;
  where: Condition;
}

export type Condition =
  | { kind: 'all' | 'any'; of: Condition[] }
  | { kind: 'not' | 'crash'; of: Condition }
  | { kind: 'fact'; key: string; names: Name[] }
  | FailureCondition
  | CrashCondition
  | LogCondition
  | CaptureCondition;

/** Where a rule's fix is. */
export interface Fix {
  /** `version` has three numbers; `label` is what the author wrote. */
  releases: { version: string; label: string }[];
  commits: string[];
  affected?: { range: string; label: string };
  /** Whose version counts. Default: the crashed binary's. */
  component?: string;
}

export interface Rule {
  id: string;
  title?: string;
  issue?: IssueRef;
  note?: string;
  match: Condition;
  /** What a crash or a log line that matches may explain besides itself. */
  explains: 'nothing' | 'fallout' | 'any';
  /** Log lines and other processes' crashes count only within the failing test's time. */
  duringTest?: true;
  verdict: 'known' | 'flaky' | 'infra' | 'ignored';
  blocking?: boolean;
  fix?: Fix;
  /** The last day on which it waives, as YYYY-MM-DD. */
  expires?: string;
  /** It names no cause, so it links but never waives. */
  matchesAnything?: true;
  acceptsIncomplete?: true;
  pin?: string;
}

export interface RuleSet {
  /** In the order in which they are tried. */
  rules: Rule[];
  config: ProjectConfig;
  digest: string;
  warnings: string[];
}

/** One rule file or pack. */
export interface RuleFile {
  rules: Rule[];
  config: ProjectConfig;
  /** The ids of built-in rules to leave out. */
  disable: string[];
  /** A hash of all that bears on verdicts. */
  digest: string;
}

/** Every condition in a tree, outermost first. */
export function* conditionsIn(condition: Condition): Generator<Condition> {
  yield condition;
  if ('where' in condition) yield* conditionsIn(condition.where);
  else if ('of' in condition) for (const inner of [condition.of].flat()) yield* conditionsIn(inner);
}

/** A rule waives until the end of its last day, in UTC. */
export function hasExpired({ expires }: Pick<Rule, 'expires'>, now: number): boolean {
  return expires !== undefined && now > Date.parse(`${expires}T23:59:59.999Z`);
}
