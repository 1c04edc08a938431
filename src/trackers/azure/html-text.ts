import { Parser } from 'htmlparser2';

const BLOCKS = new Set('blockquote details div h1 h2 h3 h4 h5 h6 hr li ol p pre summary table tr ul'.split(' '));
const CELLS = new Set(['td', 'th']);
const HIDDEN = new Set(['head', 'script', 'style', 'title']);
const LIKE_ADOPTION = /^\s*`?dejafail: *v\d/i;

/**
 * The text that a work item's HTML shows. Indentation and line breaks are kept even outside `pre`, since a pasted
 * stack is read by them and editors keep them with a style. `onLink` sees each link's address.
 */
export function htmlToText(html: string, onLink?: (address: string) => void): string {
  const lines: string[] = [];
  let line = '';
  let hidden = 0;
  let preformatted = 0;
  let quoted = 0;
  const endLine = (): void => {
    // As in Markdown, a line in a quote or a code block adopts no cause.
    const mark = (quoted || preformatted) && LIKE_ADOPTION.test(line) ? '> ' : '';
    lines.push(mark + line.trimEnd());
    line = '';
  };
  const atEdge = (tag: string, step: 1 | -1): void => {
    if (BLOCKS.has(tag) && line) endLine();
    if (HIDDEN.has(tag)) hidden += step;
    if (tag === 'pre') preformatted += step;
    if (tag === 'blockquote') quoted += step;
  };
  new Parser({
    onopentag(tag, attributes) {
      atEdge(tag, 1);
      if (tag === 'br') endLine();
      if (CELLS.has(tag) && line) line += ' ';
      if (tag === 'a' && attributes.href) onLink?.(attributes.href);
    },
    onclosetag: (tag) => atEdge(tag, -1),
    ontext(text) {
      const betweenTags = !preformatted && !line && text.includes('\n') && !/[^ \t\r\n]/.test(text);
      if (hidden || betweenTags) return;
      const plain = text.replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff\r]/g, '');
      for (const [index, part] of plain.split('\n').entries()) {
        if (index > 0) endLine();
        line += part;
      }
    },
  }).end(html);
  endLine();
  return lines.join('\n').trimEnd();
}

const ESCAPED: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };

/** Boards escapes these characters even in what it stores as Markdown. */
export function unescapeMarkdown(markdown: string): string {
  return markdown.replace(/&(?:lt|gt|quot|#39|amp);/g, (entity) => ESCAPED[entity] ?? entity);
}
