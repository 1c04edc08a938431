import type { Frame } from '../model/frame.js';
import { indentOf } from '../traces/trace.js';
import type { SourceLines } from './statement.js';

const MAX_DISTANCE = 200;
const CHECK = /\b(?:[aA]ssert\w*(?:\.\w+)?|require\.\w+|unwrap)\b/;
const DEREFERENCE = /->|\w\[|\w\.[A-Za-z]|\*\w/;
const COMMENT = /^\s*(?:\/[/*]|#|\* )/;

/**
 * The other lines of the frame's function, in the checkout, whose failure would print the same: the same assertion or,
 * for a bad pointer, any dereference. The function's extent is told by indentation.
 */
export function lookAlikeLines(frame: Frame, name: string, sourceLines: SourceLines): number[] {
  const lines = (frame.line && sourceLines(frame)) || [];
  const own = (frame.line ?? 0) - 1;
  const statement = lines[own];
  if (!statement?.trim()) return [];
  const above = lines.slice(Math.max(0, own - MAX_DISTANCE), own);
  const heading = name ? above.findLast((line) => line.includes(`${name}(`)) : undefined;
  const depth = Math.min(indentOf(statement), heading === undefined ? Infinity : indentOf(heading) + 1);
  const check = CHECK.exec(statement)?.[0];
  const found: number[] = [];
  for (const step of [-1, 1]) {
    for (let at = own + step; Math.abs(at - own) <= MAX_DISTANCE; at += step) {
      const line = lines[at];
      if (line === undefined || (line.trim() && indentOf(line) < depth)) break;
      if (COMMENT.test(line) || line.trim() === statement.trim()) continue;
      if (check ? CHECK.exec(line)?.[0] === check : DEREFERENCE.test(line)) found.push(at + 1);
    }
  }
  return found;
}
