import { MARKER_PREFIX } from '../../model/tracker.js';
import { htmlToText } from './html-text.js';

// Azure DevOps may drop an HTML comment, or show it. So the marker that ends what we post travels as something that
// survives: a link definition in Markdown, which renders as nothing, and a link's address in HTML.
const MARKER_SUFFIX = ' -->';
const DEFINITION = '[dejafail]: #';
const LINK = 'https://dejafail.invalid/#';
const LINK_TEXT = '·';

/** By how much a comment can grow on its way, at most. */
export const MARKER_OVERHEAD_BYTES = 64;

function split(body: string): { text: string; marker: string | null } {
  const whole = body.trimEnd();
  const start = whole.lastIndexOf('\n') + 1;
  if (!whole.startsWith(MARKER_PREFIX, start) || !whole.endsWith(MARKER_SUFFIX)) return { text: body, marker: null };
  const marker = encodeURIComponent(whole.slice(start + MARKER_PREFIX.length, -MARKER_SUFFIX.length));
  return { text: whole.slice(0, start), marker };
}

function join(text: string, marker: string): string {
  try {
    const separator = text === '' || text.endsWith('\n') ? '' : '\n';
    return `${text}${separator}${MARKER_PREFIX}${decodeURIComponent(marker)}${MARKER_SUFFIX}`;
  } catch {
    return text;
  }
}

export function toStoredMarkdown(body: string): string {
  const { text, marker } = split(body);
  return marker === null ? body : `${text}\n${DEFINITION}${marker}`;
}

export function fromStoredMarkdown(stored: string): string {
  const start = stored.lastIndexOf(DEFINITION);
  const marker = stored.slice(start + DEFINITION.length).trimEnd();
  return start < 0 || /\s/.test(marker) ? stored : join(stored.slice(0, start).replace(/\n$/, ''), marker);
}

export async function toStoredHtml(body: string): Promise<string> {
  const { marked } = await import('marked');
  const { text, marker } = split(body);
  const html = await marked.parse(text, { gfm: true });
  return marker === null ? html : `${html}<p><a href="${LINK}${marker}">${LINK_TEXT}</a></p>`;
}

export function fromStoredHtml(html: string): string {
  let lastLink = '';
  const text = htmlToText(html, (address) => {
    lastLink = address;
  });
  const marked = lastLink.startsWith(LINK) && text.endsWith(LINK_TEXT);
  return marked ? join(text.slice(0, -LINK_TEXT.length), lastLink.slice(LINK.length)) : text;
}
