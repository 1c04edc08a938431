import type { Frame } from '../model/frame.js';
import { firstLine } from '../model/text.js';
import { MAX_STACK_FRAMES } from './trace.js';

/** One link of a chain of exceptions. */
export interface Thrown {
  type: string | null;
  /** `Type: text`, as the runtime prints it. */
  message: string;
  frames: Frame[];
}

const CLASS_NAME = /(?:Exception|Error|Throwable|Failure|Failed|Fault|Exit|Interrupt|Timeout|Warning)(?:\$\w*|`\d)?$/;
const HEADING = /^([A-Za-z_][\w$.\\`+]*(?:::\w+)*)(?: ?:(?:\s|$)|$| \[\w+\]:)/;
const CARRIER =
  /(?:^|\.)(?:(?:Execution|Completion|InvocationTarget|UndeclaredThrowable|TargetInvocation|Aggregate|UncheckedExecution)Exception|(?:Base)?ExceptionGroup|UncaughtExceptionError)$/;

/** Java's `new Outer(cause)` takes the cause's class and message for its own message. */
const WRAPPING = /^(?:[\w$.]+(?:Exception|Error): (?=(?:[a-z_]\w*\.){2,}[A-Z][\w$]*(?:Exception|Error)(?::|$)))+/;

/** Marks a column of the source that is quoted above it. */
export const CARET = /^\s*\^+$/;

export function isExceptionName(name: string): boolean {
  return CLASS_NAME.test(name);
}

/** The class in `store.LoadError: no item`, if the message starts with one. */
export function exceptionNamedBy(message: string): string | null {
  const name = HEADING.exec(firstLine(message))?.[1];
  const qualified = /^(?:(?:[a-z_]\w*\.)+|(?:[A-Z]\w*::)+)[A-Z][a-z]\w*:\s/.test(message);
  return name && (qualified || isExceptionName(name)) && !/^(?:Fail(?:ure|ed)|Warning|Timeout|Exit)$/.test(name)
    ? name
    : null;
}

/** The exception that a wrapper's message quotes, so that it makes no difference whether the text goes on to the cause. */
export function unwrapped<T extends Pick<Thrown, 'type' | 'message'>>(thrown: T): T {
  const wrappers = WRAPPING.exec(firstLine(thrown.message))?.[0];
  if (!wrappers) return thrown;
  const message = thrown.message.slice(wrappers.length);
  return { ...thrown, type: exceptionNamedBy(message), message };
}

/** It says nothing but what its cause says. */
function onlyCarries(outer: Thrown, cause: Thrown): boolean {
  if (!cause.message) return false;
  if (outer.type === null) return outer.message === '';
  return CARRIER.test(outer.type) || outer.message.startsWith(`${outer.type}: ${firstLine(cause.message)}`);
}

/**
 * One failure from a chain, given outermost first. The outer exception gives the type and the first line, being all
 * that a summary or a cut paste shows; the root cause ends the message, and its frames come first.
 */
export function joinChain(chain: readonly Thrown[]): Thrown {
  let first = 0;
  while (first < chain.length - 1 && onlyCarries(chain[first] as Thrown, chain[first + 1] as Thrown)) first++;
  const outer = chain[first] as Thrown;
  if (chain.length === 1 && outer.frames.length <= MAX_STACK_FRAMES) return outer;
  const root = chain.at(-1) as Thrown;
  const frames = chain.toReversed().flatMap((link) => link.frames);
  const cause = root === outer || !root.message ? '' : `\nCaused by: ${firstLine(root.message)}`;
  return { type: outer.type, message: outer.message + cause, frames: frames.slice(0, MAX_STACK_FRAMES) };
}
