import { marked } from 'marked';
import { MARKER_PREFIX } from '../../model/tracker.js';
import { htmlToText } from './html-text.js';

// Azure DevOps may drop an HTML comment, or show it. So the marker in what we post travels as something that
// survives: a link definition in Markdown, which renders as nothing, and a link's address in HTML.
const MARKER_SUFFIX = ' -->';
const DEFINITION = '[dejafail]: #';
const LINK = 'https://dejafail.invalid/#';
const LINK_TEXT = '·';

/** By how much a comment can grow on its way, at most. */
export const MARKER_OVERHEAD_BYTES = 64;

/** What follows the prefix, made safe for an address. Null if the line is no marker. */
function encode(line: string): string | null {
  const isMarker = line.startsWith(MARKER_PREFIX) && line.endsWith(MARKER_SUFFIX);
  return isMarker ? encodeURIComponent(line.slice(MARKER_PREFIX.length, -MARKER_SUFFIX.length)) : null;
}

function decode(encoded: string): string | null {
  try {
    return /^[\w%.!~*'()-]+$/.test(encoded) ? MARKER_PREFIX + decodeURIComponent(encoded) + MARKER_SUFFIX : null;
  } catch {
    return null;
  }
}

/** Only the first and last lines are looked at: those between hold text from tests, which must not forge a marker. */
function mapEnds(text: string, change: (line: string, isFirst: boolean) => string | null): string {
  const lines = text.trimEnd().split('\n');
  const isEnd = (index: number): boolean => index === 0 || index === lines.length - 1;
  return lines.map((line, index) => (isEnd(index) && change(line, index === 0)) || line).join('\n');
}

export function toStoredMarkdown(body: string): string {
  return mapEnds(body, (line, isFirst) => {
    const marker = encode(line);
    // A definition cannot interrupt a paragraph.
    return marker && `${isFirst ? '' : '\n'}${DEFINITION}${marker}`;
  });
}

export function fromStoredMarkdown(stored: string): string {
  const restored = mapEnds(stored, (line) => {
    // A server that knows no Markdown stores HTML, and may run the lines together.
    const start = line.lastIndexOf(DEFINITION);
    const marker = start < 0 ? null : decode(line.slice(start + DEFINITION.length));
    return marker && (start > 0 ? `${line.slice(0, start)}\n${marker}` : marker);
  });
  const blank = restored.lastIndexOf(`\n\n${MARKER_PREFIX}`);
  const endsInMarker = blank >= 0 && !restored.includes('\n', blank + 2);
  return endsInMarker ? restored.slice(0, blank) + restored.slice(blank + 1) : restored;
}

export function toStoredHtml(body: string): string {
  const linked = mapEnds(body, (line) => {
    const marker = encode(line);
    return marker && `\n<p><a href="${LINK}${marker}">${LINK_TEXT}</a></p>\n`;
  });
  return marked.parse(linked, { gfm: true, async: false });
}

export function fromStoredHtml(html: string): string {
  const links: string[] = [];
  const text = htmlToText(html, (address) => links.push(address));
  return mapEnds(text, (line, isFirst) => {
    const link = (isFirst ? links[0] : links.at(-1)) ?? '';
    return line === LINK_TEXT && link.startsWith(LINK) ? decode(link.slice(LINK.length)) : null;
  });
}
