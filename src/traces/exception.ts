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
  /(?:^|\.)(?:(?:Execution|Completion|InvocationTarget|UndeclaredThrowable|TargetInvocation|Aggregate|UncheckedExecution)Exception|(?:Base)?ExceptionGroup)$/;

export function isExceptionName(name: string): boolean {
  return CLASS_NAME.test(name);
}

/** The class in `store.LoadError: no item`, if the message starts with one. */
export function exceptionNamedBy(message: string): string | null {
  const name = HEADING.exec(firstLine(message))?.[1];
  const qualified = /^(?:[a-z_]\w*\.)+[A-Z][a-z]\w*: /.test(message);
  return name && (qualified || isExceptionName(name)) && !/^(?:Fail(?:ure|ed)|Warning|Timeout|Exit)$/.test(name)
    ? name
    : null;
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
