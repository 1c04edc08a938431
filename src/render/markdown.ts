// Every piece of text from a test, log, rule or issue enters Markdown through one of these functions.
import { clip, clipBytes, stripAnsi } from '../model/text.js';

const BREAK = '\u200b';
// biome-ignore lint/suspicious/noControlCharactersInRegex: control and direction characters are what it removes
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\p{Surrogate}/gu;
const MARKER = /(?<=<!-- ?)dejafail:/gi;
/** A block is the only place where outside text begins a line. */
const ADOPTION = /dejafail:(?= {0,8}v\d)/gi;
const DEFUSED = 'dejafail[:]';
/** Where a tracker would see a person, an issue or an address. */
const AUTOLINK = /[@#]|!(?=\d)|GH-(?=\d)|:(?=\/\/)|www(?=\.)/gi;
/** Shown as code, where it can be copied as it is and links nothing. */
const QUOTED = /(`[^`]+`(?!`)|https?:\/\/[^\s`]*[\w/])/;
const MAX_URL_LENGTH = 8000;

function printable(text: string): string {
  return stripAnsi(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(UNPRINTABLE, '')
    .replace(MARKER, DEFUSED);
}

/** For places that take no Markdown, such as a title. */
export function oneLine(text: string, max: number): string {
  const line = printable(text.slice(0, max * 8)).replace(/\s+/g, ' ');
  return clip(line.replace(MARKER, DEFUSED).trim(), max);
}

/** For a title, in which trackers show no Markdown but do link mentions and issue numbers. */
export function inertTitle(text: string, max: number): string {
  return clip(oneLine(text, max).replace(/[@#]|\bGH-(?=\d)/gi, `$&${BREAK}`), max);
}

function backticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Parsers give up on very long delimiters, and would then read the text as Markdown. */
const shortenBackticks = (text: string): string => text.replace(/`{16,}/g, `${'`'.repeat(15)}…`);

export function code(text: string, max = 120): string {
  const line = shortenBackticks(oneLine(text, max)) || ' ';
  const ticks = backticksAround(line, 1);
  return ticks.length === 1 ? `\`${line}\`` : `${ticks} ${line} ${ticks}`;
}

export function fenced(text: string, maxBytes: number, language = 'text'): string {
  const inert = printable(text.slice(0, maxBytes * 2)).replace(ADOPTION, DEFUSED);
  const body = clipBytes(shortenBackticks(inert), maxBytes).trimEnd();
  const fence = backticksAround(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

function escapeInline(text: string): string {
  return text
    .replaceAll('`', "'")
    .replace(/[\\*_[\]~$]/g, '\\$&')
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;');
}

type Format = (part: string, max: number) => string;

function formatInline(text: string, max: number, quoted: Format, plain: Format): string {
  return oneLine(text, max)
    .split(QUOTED)
    .map((part, at) =>
      at % 2 === 1 ? quoted(part.replaceAll('`', ''), max) : plain(part.replace(AUTOLINK, `$&${BREAK}`), max),
    )
    .join('');
}

/** A sentence that may quote a test. Addresses and what stands between backticks become code; nothing else has an effect. */
export function prose(text: string, max = 400): string {
  return formatInline(text, max, code, escapeInline).replace(/^(?=[-+=:|\d])/, BREAK);
}

/** Like `prose`, with a full stop, and with a capital if it begins with a plain word. */
export function sentence(text: string): string {
  const capitalised = text.replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase());
  return /[.?!…]$/.test(capitalised) ? prose(capitalised) : `${prose(capitalised)}.`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"`*_[\]\\]/g, (character) => `&#x${character.charCodeAt(0).toString(16)};`);
}

/** Like `code`, for the inside of an HTML element, where Markdown is not read. */
export function htmlCode(text: string, max = 120): string {
  return `<code>${escapeHtml(oneLine(text, max))}</code>`;
}

/** Like `prose`, for the inside of an HTML element. */
export function htmlProse(text: string, max = 200): string {
  return formatInline(text, max, htmlCode, escapeHtml);
}

/** `label` is Markdown. Without a web address it stands alone. */
export function link(label: string, url: string | null | undefined): string {
  if (!url || url.length > MAX_URL_LENGTH || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return label;
  const safe = new URL(url).href.replace(/[ ()<>|`\\]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${label}](${safe})`;
}

/** Cells are Markdown. A pipe ends a cell even inside code, and parsers disagree on one that follows a backslash. */
export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('\\|', `\\${BREAK}|`).replaceAll('|', '\\|')).join(' | ')} |`;
}

export function tableHead(titles: readonly string[]): string {
  return `${tableRow(titles)}\n|${' --- |'.repeat(titles.length)}`;
}

/** `summary` is HTML and `body` is Markdown. */
export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function paragraphs(...blocks: (string | false | null | undefined)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** `a, b and 3 more`. Items are Markdown; `total` counts those that are not given too. */
export function listOf(items: readonly string[], shown: number, total = items.length): string {
  const first = items.slice(0, shown);
  return total > first.length ? `${first.join(', ')} and ${total - first.length} more` : first.join(', ');
}

/** The leading items whose blocks fit in `maxBytes` with a blank line between them. Later ones are never rendered. */
export function takeWithin<Item>(items: readonly Item[], maxBytes: number, render: (item: Item) => string): string[] {
  const blocks: string[] = [];
  let left = maxBytes;
  for (const item of items) {
    const block = render(item);
    left -= Buffer.byteLength(block) + 2;
    if (left < 0) break;
    blocks.push(block);
  }
  return blocks;
}
