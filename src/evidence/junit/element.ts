import { XMLParser } from 'fast-xml-parser';
import { decodeLenient } from '../../model/decode.js';
import { stripAnsi } from '../../model/text.js';

export interface ParsedElement {
  attributes: Readonly<Record<string, string | undefined>>;
  /** Its own text and that of a `stackTrace` child. */
  text: string;
  /** The text of `system-out` and `system-err` children, which retried attempts have. */
  output: string;
}

type XmlNode = { ':@'?: Record<string, string>; '#text'?: string } & Record<string, unknown>;

// Entities are decoded here, because the parser leaves `&#10;` as it is and drops `&#27;`.
const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  cdataPropName: '#cdata',
  processEntities: false,
  parseTagValue: false,
  trimValues: false,
  // No callback wants the path of each node as a string.
  jPath: false,
});

const NAMED_ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const CHILD_NAMES = ['stackTrace', 'system-out', 'system-err'];
const ATTRIBUTE = /([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const CHILD = new RegExp(`<(?:${CHILD_NAMES.join('|')})`);
const SECTION = /<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)/g;
const SECTION_OR_BRACKET = new RegExp(`${SECTION.source}|<(/?)(${CHILD_NAMES.join('|')})\\s{0,8}(/?)>|<`, 'g');

function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(
    /&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|(lt|gt|amp|quot|apos));/g,
    (entity, decimal, hex, name) => {
      if (name) return NAMED_ENTITIES[name] ?? entity;
      const code = decimal ? Number(decimal) : Number.parseInt(hex, 16);
      return code <= 0x10ffff ? String.fromCodePoint(code) : entity;
    },
  );
}

function clean(text: string): string {
  return stripAnsi(text.includes('\r') ? text.replace(/\r\r?\n?/g, '\n') : text);
}

/** Makes the content well formed: a `<` that begins no known child is text, and what a cut left open is closed. */
function repair(content: string): string {
  let openChild: string | null = null;
  const repaired = content.replace(SECTION_OR_BRACKET, (found, cdata, closing, child, empty) => {
    if (cdata !== undefined) return `<![CDATA[${cdata}]]>`;
    if (found.startsWith('<!--') || empty) return '';
    if (!child || (closing ? child !== openChild : openChild !== null)) return `&lt;${found.slice(1)}`;
    openChild = closing ? null : child;
    return found;
  });
  return openChild ? `${repaired}</${openChild}>` : repaired;
}

function childrenOf(node: XmlNode | undefined, name: string): XmlNode[] {
  return (node?.[name] as XmlNode[] | undefined) ?? [];
}

function textOf(node: XmlNode): string {
  if (node['#text'] !== undefined) return decodeEntities(node['#text']);
  return childrenOf(node, '#cdata')[0]?.['#text'] ?? '';
}

/** Content without child elements skips the parser, which copies text a character at a time. */
export function parseText(content: string): string {
  const text = decodeLenient(Buffer.from(content, 'latin1'));
  let output = '';
  let position = 0;
  for (const { 0: section, 1: cdata = '', index } of text.matchAll(SECTION)) {
    output += decodeEntities(text.slice(position, index)) + cdata;
    position = index + section.length;
  }
  return clean(output + decodeEntities(text.slice(position)));
}

/** The attributes of a start tag that the splitter has already found to be well formed. */
export function parseAttributes(written: string): ParsedElement['attributes'] {
  const attributes: Record<string, string> = Object.create(null);
  for (const [, name = '', double, single] of decodeLenient(Buffer.from(written, 'latin1')).matchAll(ATTRIBUTE)) {
    attributes[name] = clean(decodeEntities(double ?? single ?? ''));
  }
  return attributes;
}

/** Parses a failure that the splitter kept. Both arguments hold one character for each byte. */
export function parseElement(attributes: string, content: string): ParsedElement {
  const plain = !CHILD.test(content);
  const xml = decodeLenient(Buffer.from(`<e${attributes}>${plain ? '' : repair(content)}</e>`, 'latin1'));
  const [element]: XmlNode[] = parser.parse(xml);
  let text = '';
  let output = '';
  for (const node of childrenOf(element, 'e')) {
    const child = CHILD_NAMES.find((name) => name in node);
    const childText = child ? `${childrenOf(node, child).map(textOf).join('')}\n` : textOf(node);
    if (child?.startsWith('system')) output += childText;
    else text += childText;
  }
  const values = Object.entries(element?.[':@'] ?? {}).map(([name, value]) => [
    name.slice(1),
    clean(decodeEntities(value)),
  ]);
  return {
    attributes: Object.fromEntries(values),
    text: plain ? parseText(content) : clean(text),
    output: clean(output),
  };
}
