import type { Failure } from '../../model/failure.js';
import { isName, isQualifiedName, isTest } from '../names.js';
import { bind, excerpt, search, TOO_SLOW, tooSlow } from '../patterns.js';
import type { FailureCondition, Pattern, TextField } from '../rule.js';
import { errorText } from './error-lines.js';
import { type Finding, NO, proven, TIE, unknown, YES } from './finding.js';
import { frameProof, framesInOrder } from './frames.js';
import type { Part, Scope } from './scope.js';

const PARTS_OF: Record<TextField, Part[]> = {
  message: ['message'],
  trace: ['trace'],
  output: ['output'],
  error: ['message', 'trace', 'output'],
};

const FITS = { test: isTest, type: isQualifiedName, source: isName, fingerprint: isName };

const errorTexts = new WeakMap<Failure, string>();

/** People copy a rule's message from our report or from the test runner's, which may word it differently. */
function wordings({ type, message, reportedMessage = '' }: Failure): string {
  const own = type && !message.includes(type) ? `${message}\n${type}: ${message}` : message;
  return own.includes(reportedMessage) ? own : `${own}\n${reportedMessage}`;
}

export function textOf(failure: Failure, field: TextField): string {
  if (field === 'message') return wordings(failure);
  if (field !== 'error') return failure[field];
  const text = errorTexts.get(failure) ?? errorText(failure);
  errorTexts.set(failure, text);
  return text;
}

/** False, unless one of `parts` was not kept whole. */
export function notFound(scope: Scope, ...parts: Part[]): Finding {
  const lost = scope.partial && parts.find((part) => scope.partial?.has(part));
  return lost ? unknown(`a report does not keep the whole ${lost}`) : NO;
}

export function notFoundInText(scope: Scope, field: TextField): Finding {
  return scope.partial ? notFound(scope, ...PARTS_OF[field]) : NO;
}

export function tieOf(field: TextField): Finding['tie'] {
  return field === 'output' ? TIE.output : TIE.cause;
}

function matchText(field: TextField, pattern: Pattern, scope: Scope): Finding {
  const text = textOf(scope.failure, field);
  const index = search(pattern, text);
  if (index === TOO_SLOW) return unknown(tooSlow(pattern));
  if (index < 0) return notFoundInText(scope, field);
  return proven(tieOf(field), { where: field, text: excerpt(text, index) });
}

/** A condition on the failure itself. */
export function matchFailure(condition: FailureCondition, scope: Scope): Finding {
  const { failure } = scope;
  if (condition.kind === 'text') return matchText(condition.field, bind(condition.pattern, scope.values), scope);
  const { kind, names } = condition;
  if (kind === 'stack') {
    const frames = framesInOrder(names, failure.frames);
    return frames ? proven(TIE.cause, ...frames.map(frameProof)) : notFound(scope, 'stack');
  }
  const text = failure[kind];
  if (text === null || !names.some((name) => FITS[kind](name, text))) return NO;
  return kind === 'source' ? YES : proven(kind === 'test' ? TIE.test : TIE.cause, { where: kind, text });
}
