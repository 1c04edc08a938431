import { decodeText } from '../../model/decode.js';
import type { Frame } from '../../model/frame.js';
import { baseName } from '../../model/text.js';
import { withFile } from './elf/random-access.js';

const SOURCE_FILE = /\.(?:[chsmyl]|cc|hh|[chi]pp|[ch]xx|c\+\+|inl|inc|tcc|cu|rs|go|zig|f\d{0,2}|d|ad[bs]|swift|pyx)$/i;
const BARE_ABORT = /^(?:std::)?(?:abort|__builtin_trap) ?\(\);/;
const MAX_SOURCE_BYTES = 16 * 2 ** 20;

function sharedComponents(a: string, b: string): number {
  const [left, right] = [a.split('/').reverse(), b.split('/').reverse()];
  const differing = left.findIndex((component, at) => component !== right[at]);
  return differing < 0 ? left.length : differing;
}

/**
 * Looks up a frame's line of source. The line gets published, and a binary can name any path as its source, so only
 * source files of the workspace are read.
 */
export function sourceLineReader(workspaceFiles: () => readonly string[]): (frame: Frame) => string | null {
  const read = new Map<string, string[]>();
  const linesOf = (file: string): string[] => {
    const name = `/${baseName(file)}`;
    const [best, second] = workspaceFiles()
      .filter((path) => path.endsWith(name))
      .map((path) => ({ path, shared: sharedComponents(file, path) }))
      .sort((a, b) => b.shared - a.shared);
    if (!best || best.shared === second?.shared) return [];
    try {
      return withFile(best.path, (bytes) => decodeText(bytes(0, MAX_SOURCE_BYTES))).split('\n');
    } catch {
      return [];
    }
  };
  return ({ file, line }) => {
    if (!file || !line || !SOURCE_FILE.test(file)) return null;
    if (!read.has(file)) read.set(file, linesOf(file));
    const lines = read.get(file) ?? [];
    const statement = lines[line - 1]?.trim() || null;
    // The line before tells one `abort();` of a function from the next.
    return statement && BARE_ABORT.test(statement) ? `${lines[line - 2]?.trim() ?? ''} ${statement}`.trim() : statement;
  };
}
