import { RETURNED_ERROR } from '../../../traces/rust.js';
import { findLastLine, findLine } from '../../../traces/trace.js';

/** A test that only passes on another thread's panic. */
export const SECOND_HAND = /Any \{|JoinError|PoisonError|RecvError|\bPanic(?:ked)?\b|a scoped thread panicked/;

/** The part of a test's output that states its failure. A test may have caught panics before its own. */
export function statement(body: readonly string[], test: string): readonly string[] {
  const own = body.findLastIndex((line) => line.includes(`thread '${test}'`) && line.includes(' panicked at '));
  const first = findLine(body, 0, body.length, /(?:^| )panicked at /);
  // The reader of panics looks above the harness's own for the error that the test returned.
  if (own >= 0 && RETURNED_ERROR.test(body.slice(own, own + 3).join())) return body;
  if (own >= 0 && !SECOND_HAND.test(body.slice(own, own + 2).join())) return body.slice(own);
  const said = findLastLine(body, 0, body.length, /^\s*(?:Error: |note: test did not panic)/);
  return said > first ? body.slice(said) : first < 0 ? [] : body.slice(first);
}
