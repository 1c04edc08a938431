import { clip } from '../../model/text.js';

const LABEL_WIDTH = 9;

export function line(text: string, max = 200): string {
  return clip(
    text
      .slice(0, 4 * max)
      .replace(/\s+/g, ' ')
      .trim(),
    max,
  );
}

export function day(time: string | null): string {
  return time?.slice(0, 10) ?? 'undated';
}

/** A title over labelled lines. A label with no lines is left out. */
export function block(title: string, fields: readonly [label: string, lines: readonly string[]][]): string {
  const rows = fields.flatMap(([label, lines]) =>
    lines.map((text, index) => `  ${(index ? '' : label).padEnd(LABEL_WIDTH)}${text.replaceAll('\n', ' ')}`),
  );
  return [title, ...rows].join('\n');
}
