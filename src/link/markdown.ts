const FENCE = /^ {0,8}(?:`{3,}[\w+ -]{0,20}|~{3,}[a-z]{1,20})$|`{3,}/m;
const HTML_BLOCK = /<pre\b[^<>]{0,200}>(?:<code\b[^<>]{0,200}>)?|(?:<\/code>)?<\/pre>/;
/** pytest and Jest mark one line with `>`; a quote has three or more in a row. */
const QUOTE = /^ {0,3}>.*(?:\n {0,3}>.*){2,}/gm;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&', nbsp: ' ', apos: "'", '#39': "'" };

function unquote(quote: string): string {
  return quote.replace(/^ {0,3}> ?/gm, '');
}

function plainText(markdown: string): string {
  return markdown
    .replace(/<br ?\/?>|<\/?(?:details|summary|p|div)>/g, '\n')
    .replace(/<\/?(?:code|b|strong)>|\\(?=[_*[\]<>#])/g, '')
    .replace(/^(?:[-*] )?`([^`\n]+)`$/gm, '$1')
    .replace(/&(lt|gt|quot|amp|nbsp|apos|#39);/g, (_, name: string) => ENTITIES[name] ?? '')
    .replaceAll('\u00a0', ' ');
}

function alternate(pieces: readonly string[], parity: number): string[] {
  return pieces.filter((piece, i) => i % 2 === parity && piece.trim());
}

/** Code blocks are read one by one, so that two pastes do not run together and prose does not outrank a paste. */
export function splitBlocks(markdown: string): { code: string[]; prose: string } {
  const fenced = markdown.replace(QUOTE, unquote).split(FENCE);
  const html = alternate(fenced, 0).join('\n').split(HTML_BLOCK);
  return {
    code: [...alternate(fenced, 1), ...alternate(html, 1).map(plainText)],
    prose: plainText(alternate(html, 0).join('\n')),
  };
}
