import type { Failure } from '../model/failure.js';
import { firstLine, stripAnsi } from '../model/text.js';
import { childFailure, reportsChild } from './child-failure.js';
import { exceptionNamedBy, isExceptionName, unwrapped } from './exception.js';
import { findTraces, lastResort } from './find-traces.js';
import { jvm } from './jvm.js';
import { withAssertionClass } from './python/pytest.js';
import { findLine, MAX_LINE_LENGTH, NO_DETAIL, shortenLine, type Trace, toMessage } from './trace.js';

/** A failure as a report or a test runner states it. Any of the texts may be empty. */
export interface FailureText {
  type: string | null;
  message: string;
  trace: string;
  /** What the test printed. */
  output: string;
}

export type Reading = Pick<Failure, 'type' | 'message' | 'frames' | 'crash'>;

/** Ends a message. Rules tell the fallout of a crash by it. */
export const TEARDOWN_MARK = '(failed on teardown)';

/** What reporters write when they have nothing to say. */
const PLACEHOLDER =
  /^(?:|(?:test |collection |assertion )?(?:fail(?:ed|ure)?|error)\.?|\(?null\)?|none|unknown|not ok.*)$/i;
const COMPLAINT = /^(?:error|fatal(?: error)?): \S/i;
const PYTEST_PHASE = /^failed on (setup|teardown) with "([\s\S]*)"$/;
const STARTS_AS_JVM = /^[a-z][\w.]+\.[A-Z][\w$]*(?::.*)?\n\s+at /;

function toLines(text: string): string[] {
  const plain = stripAnsi(text);
  const lines = plain.split(plain.includes('\r') ? /\r{0,2}\n|\r/ : '\n');
  return plain.length > MAX_LINE_LENGTH ? lines.map(shortenLine) : lines;
}

function tracesIn(text: string): Trace[] {
  if (!text) return [];
  const lines = toLines(text.replace(/^\s*\n/, ''));
  // Large reports are mostly of this one kind, and trying every format on each would double the time of a run.
  const traces = STARTS_AS_JVM.test(text) ? jvm.read(lines, true) : [];
  if (traces.length > 0) return traces;
  const found = findTraces(lines, true);

  // A runtime's assertion above its test's frames is read both as a crash and as their message.
  if (found[1]?.fatal && found[0]?.type === null && !found[0].crash && found[1].start === found[0].start) found.shift();
  const [first] = found;
  // What a Go test logged may quote a stack, which is then only part of its message.
  const quoted =
    first &&
    !first.crash &&
    first.type !== 'DATA RACE' &&
    findLine(lines, 0, first.start + 1, /^\s*\w+_test\.go:\d+: /) >= 0;
  const resort = !first || quoted ? lastResort(lines) : undefined;
  return resort ? [resort, ...found] : found;
}

/** The report's own words, in the form that the runtime would print them. */
function stated(type: string | null, text: string): Pick<Reading, 'type' | 'message'> {
  const message = withAssertionClass(toMessage(toLines(text)));
  const named = exceptionNamedBy(message);
  const given = type && !PLACEHOLDER.test(type) ? type : null;
  if (!given || !isExceptionName(given) || /\s/.test(given)) return { type: named ?? given, message };
  if (named?.endsWith(given.slice(given.lastIndexOf('.') + 1))) return { type: named, message };
  return { type: given, message: message ? `${given}: ${message}` : given };
}

function readOwn({ type, message, trace }: FailureText, found: Trace | undefined): Reading {
  const said = PLACEHOLDER.test(message.trim()) ? '' : (PYTEST_PHASE.exec(message)?.[2] ?? message);
  if (!found) {
    const fuller = !said || trace.includes(firstLine(said)) ? trace : '';
    const own = unwrapped(
      stated(type, said && !fuller.trimStart().startsWith(firstLine(said)) ? said : fuller || said),
    );
    return { type: own.type, message: own.message || message.trim() || NO_DETAIL, frames: [], crash: null };
  }
  const { frames, crash = null } = found;
  const headless = !found.message || (found.type === null && said && !trace.includes(firstLine(said)) && trace !== '');
  if (!headless) return { type: found.type ?? exceptionNamedBy(found.message), message: found.message, frames, crash };
  const own = stated(type, said);
  return { type: own.type, message: own.message || NO_DETAIL, frames, crash };
}

/**
 * Finds the type, message and frames of one failure, the same whether the text is from a report or a log.
 * An exception that only reports a child's failure gives way to the child's, if the text or the output has it.
 */
export function readFailureText(text: FailureText): Reading {
  const inBody = tracesIn(text.trace);
  const traces = inBody.length > 0 || !text.message.includes('\n') ? inBody : tracesIn(text.message);
  const own = readOwn(text, traces[0]);
  const silent = own.frames.length === 0 && (own.message === NO_DETAIL || PLACEHOLDER.test(own.message));
  if (!own.crash && (silent || reportsChild(own.message))) {
    const child =
      childFailure(traces.slice(1)) ??
      (text.output ? childFailure(findTraces(toLines(text.output), false)) : undefined);
    if (child) return { type: child.type, message: child.message, frames: child.frames, crash: child.crash ?? null };
  }
  const quoted = reportsChild(own.message) && !own.type ? own.message.split('\n').slice(1) : [];
  const childs = quoted.findIndex((line) => COMPLAINT.test(line));
  if (childs >= 0) return { ...own, message: quoted.slice(childs).join('\n') };
  const complaint = silent ? toLines(text.output).findLast((line) => COMPLAINT.test(line)) : undefined;
  if (complaint) return { ...own, type: exceptionNamedBy(complaint), message: toMessage([complaint]) };
  const inTeardown = text.message.startsWith('failed on teardown');
  return inTeardown ? { ...own, message: `${own.message}\n${TEARDOWN_MARK}` } : own;
}
