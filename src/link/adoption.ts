import { MARKER_PREFIX } from '../model/tracker.js';

const ADOPTION_LINE = /^ {0,3}`?dejafail: *(v\d{1,3}:[0-9a-f]{16})`?[ \t]*$/i;
const FENCE = /^ {0,3}(?:[-*+] +|\d{1,3}[.)] +)?(`{3,}|~{3,})/;
const HTML_QUOTE = /<(\/?)(?:pre|code|blockquote)[ >]/gi;
/** Some mail programs append the message that is answered without marking it as a quote. */
const ANSWERED_MAIL = /^(?:From: .*@|-+ ?Original Message)/i;

/** The line with which an issue, or a comment on it, takes a cause as its own. */
export function adoptionLine(fingerprint: string): string {
  return `dejafail: ${fingerprint}`;
}

/**
 * The fingerprints that `text` adopts. Each stands on a line of its own, outside quotes and code blocks: a maintainer
 * who quotes an outsider, or pastes a log that holds such a line, adopts nothing.
 */
export function adoptedIn(text: string): string[] {
  if (!/dejafail: *v\d/i.test(text)) return [];
  const adopted = new Set<string>();
  let fence: string | null = null;
  let openTags = 0;
  for (const line of text.split(/\r\n?|\n/)) {
    const mark = FENCE.exec(line)?.[1];
    if (fence) {
      if (mark?.startsWith(fence) && line.trim() === mark) fence = null;
    } else if (mark) fence = mark;
    else if (ANSWERED_MAIL.test(line)) break;
    else {
      for (const [, closing] of line.matchAll(HTML_QUOTE)) openTags = Math.max(0, openTags + (closing ? -1 : 1));
      const fingerprint = openTags === 0 && ADOPTION_LINE.exec(line)?.[1];
      if (fingerprint) adopted.add(fingerprint.toLowerCase());
    }
  }
  return [...adopted];
}

/** Tallies and other comments of ours quote failures, and must never widen what an issue matches. */
export function carriesOurMarker(text: string): boolean {
  return text.includes(MARKER_PREFIX);
}
