import { count } from '../model/text.js';
import { capture } from './match/captures.js';
import { evaluate } from './match/evaluate.js';
import type { Truth } from './match/finding.js';
import type { Scope } from './match/scope.js';
import { bind, showPattern } from './patterns.js';
import type { CaptureCondition, Condition, LogChoice, Pattern } from './rule.js';

/** One condition of a rule, and what it came to. */
export interface Explanation {
  condition: string;
  truth: Truth;
  /** What matched, what was there instead, or what could not be seen. */
  details: string[];
  parts: Explanation[];
}

const BRANCHES_SHOWN = 5;

function showLogs({ names }: LogChoice): string {
  return names.length > 0 ? `log ${names.map(showPattern).join(' or ')}` : 'a log';
}

function describe(condition: Condition, { values }: Scope): string {
  const show = (pattern: Pattern): string => showPattern(bind(pattern, values));
  switch (condition.kind) {
    case 'all':
    case 'any':
    case 'not':
    case 'crash':
      return condition.kind;
    case 'text':
      return `${condition.field} has ${show(condition.pattern)}`;
    case 'title':
    case 'backtrace':
      return `${condition.kind === 'title' ? 'title' : 'text'} has ${show(condition.pattern)}`;
    case 'hang':
      return `hang is ${condition.value}`;
    case 'stack':
    case 'frames':
      return `frames are ${condition.names.map(showPattern).join(' < ')}`;
    case 'function':
    case 'file':
    case 'library':
      return `a ${condition.kind} is ${condition.names.map(showPattern).join(' or ')}`;
    case 'line':
      return `${showLogs(condition.logs)} has ${show(condition.pattern)}`;
    case 'order':
      return `${showLogs(condition.logs)} has ${condition.patterns.map(show).join(', then ')}`;
    case 'delay':
      return `${showLogs(condition.logs)} has ${show(condition.to)} at least ${condition.seconds} s after ${show(condition.from)}`;
    case 'repeat':
      return `${showLogs(condition.logs)} has one key of ${show(condition.pattern)} ${condition.times} times`;
    case 'for-some':
    case 'for-all': {
      const { kind, from } = condition;
      return `${kind} ${show(condition.capture)} in ${typeof from === 'string' ? from : showLogs(from)}`;
    }
    default:
      return `${condition.kind === 'fact' ? `fact ${condition.key}` : condition.kind} is ${condition.names.map(showPattern).join(' or ')}`;
  }
}

/** The value that a missed condition met instead, where that is short and safe to show. */
function actual(condition: Condition, { failure, crashed, facts }: Scope): string | null | undefined {
  const { kind } = condition;
  if (kind === 'test' || kind === 'type' || kind === 'source' || kind === 'fingerprint') return failure[kind];
  if (kind === 'binary' || kind === 'signal') return crashed?.crash?.[kind];
  return condition.kind === 'fact' ? facts[condition.key] : undefined;
}

function crashBranches(inner: Condition, scope: Scope): Explanation[] {
  return scope.crashes.map((crashed) => {
    const within = explain(inner, { ...scope, crashed });
    const parts = inner.kind === 'all' ? within.parts : [within];
    return { condition: crashed.signature, truth: within.truth, details: [], parts };
  });
}

/** Those that decide the outcome come first: the ones that hold, or under `for-all` the ones that do not. */
function valueBranches(condition: CaptureCondition, scope: Scope): { shown: Explanation[]; total: number } {
  const { found } = capture(condition, scope);
  const deciding = condition.kind === 'for-some';
  const decides = found.find(({ values }) => evaluate(condition.where, { ...scope, values }).truth === deciding);
  const shown = [...new Set([decides ?? [], found.slice(0, BRANCHES_SHOWN)].flat())].map(({ values }) => {
    const within = explain(condition.where, { ...scope, values });
    const label = Object.entries(values).map(([name, value]) => `${name} = ${value}`);
    return {
      condition: label.join(', '),
      truth: within.truth,
      details: [],
      parts: condition.where.kind === 'all' ? within.parts : [within],
    };
  });
  return { shown, total: found.length };
}

/** Every condition's outcome, including those that matching would not have reached. */
export function explain(condition: Condition, scope: Scope): Explanation {
  const { truth, proof, unseen = [] } = evaluate(condition, scope);
  const node: Explanation = { condition: describe(condition, scope), truth, details: [], parts: [] };
  if (condition.kind === 'crash') {
    node.parts = crashBranches(condition.of, scope);
    if (node.parts.length === 0) node.details = unseen.length > 0 ? [...unseen] : ['no crash is in its reach'];
  } else if ('where' in condition) {
    const { shown, total } = valueBranches(condition, scope);
    node.parts = shown;
    node.details = [`${count(total, 'value')} captured`, ...(total === 0 ? unseen : [])];
  } else if ('of' in condition) {
    node.parts = [condition.of].flat().map((inner) => explain(inner, scope));
  } else {
    const instead = truth === false ? actual(condition, scope) : undefined;
    const met = instead === undefined ? [] : [instead === null ? 'there is none' : `it is ${instead}`];
    node.details = [...proof.map(({ where, text }) => `${where}: ${text}`), ...unseen, ...met];
  }
  return node;
}
