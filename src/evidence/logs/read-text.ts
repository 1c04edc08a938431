import { createFailure, type Failure } from '../../model/failure.js';

export function readFailuresInText(text: string): Failure[] {
  const line = text.split('\n').find((candidate) => /error|fail/i.test(candidate));
  return line ? [createFailure({ source: 'log', message: line })] : [];
}
