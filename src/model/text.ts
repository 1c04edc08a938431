// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are what it finds
const ANSI = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\x1b[()][0-9A-B]|\x1b/g;
// XML cannot hold ESC, so report writers spell it out or put a stand-in there.
const SPELLED_COLOUR = /(?:#x1B|\\x1b|\\u001b|\\033|\\e|&#(?:27|x1b);|\^\[|[\ufffd\u241b])\[[0-9;]*[mK]/gi;
// A browser drops ESC from what is copied. Only a reset or a list of codes shows that `[5m` is no duration.
const SURELY_COLOUR = /\[(?:0|\d{1,3}(?:;\d{1,3}){1,9})m/;
const BARE_COLOUR = /\[\d{1,3}(?:;\d{1,3}){0,9}m/g;

export function stripAnsi(text: string): string {
  const plain = text.includes('\x1b') ? text.replace(ANSI, '') : text;
  if (!plain.includes('[')) return plain;
  const unspelled = plain.replace(SPELLED_COLOUR, '');
  return SURELY_COLOUR.test(unspelled) ? unspelled.replace(BARE_COLOUR, '') : unspelled;
}

export function firstLine(text: string): string {
  const trimmed = text.trimStart();
  const end = trimmed.indexOf('\n');
  return (end < 0 ? trimmed : trimmed.slice(0, end)).trimEnd();
}

/** At most `max` UTF-16 units, ending in an ellipsis if anything was cut, and never in half a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Like `clip`, in UTF-8 bytes. */
export function clipBytes(text: string, max: number): string {
  if (Buffer.byteLength(text) <= max) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, max - 3)));
  return `${text.slice(0, read)}…`;
}

/** `1 test`, `2,000 tests`. */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? one : many}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The last component of a POSIX or Windows path. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}
