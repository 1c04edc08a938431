import type { Failure } from '../model/failure.js';

export interface FailureText {
  type: string | null;
  message: string;
  trace: string;
  output: string;
}

export type Reading = Pick<Failure, 'type' | 'message' | 'frames' | 'crash'>;

export function readFailureText({ type, message, trace }: FailureText): Reading {
  return { type, message: message || trace, frames: [], crash: null };
}
