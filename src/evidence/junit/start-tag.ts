export interface StartTag {
  /** Without a namespace prefix. */
  name: string;
  /** As written, but with stray quotes escaped. Undecoded: one character for each byte. */
  attributes: string;
  empty: boolean;
  /** Just past the `>`. */
  end: number;
}

// `\s` would also match the byte 0xA0, which is part of many UTF-8 characters.
export const SPACE = '[ \\t\\r\\n]';
const ATTRIBUTE_NAME = `[^ \\t\\r\\n=<>"'/]+`;
const TAG_NAME = '(?:[\\w.-]+:)?([A-Za-z_][\\w.-]*)';
const ATTRIBUTE = `${SPACE}+${ATTRIBUTE_NAME}${SPACE}*=${SPACE}*(?:"[^"]*"|'[^']*')`;

const WELL_FORMED = new RegExp(`<${TAG_NAME}((?:${ATTRIBUTE}){0,256})${SPACE}*(/?)>`, 'y');
const OPENING = new RegExp(`<${TAG_NAME}`, 'y');
const UP_TO_VALUE = new RegExp(`${SPACE}*(${ATTRIBUTE_NAME})${SPACE}*=${SPACE}*(["'])`, 'y');
const CLOSING = new RegExp(`${SPACE}*(/?)>`, 'y');
const COULD_GO_ON = new RegExp(`(?:${SPACE}*${ATTRIBUTE_NAME}(?:${SPACE}*=)?)?${SPACE}*/?$`, 'y');

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** A quote ends a value only before another attribute or the tag's end, so `name="a "b" c"` keeps its inner quotes. */
function findValueEnd(text: string, quote: string, from: number): number {
  for (let end = text.indexOf(quote, from); end >= 0; end = text.indexOf(quote, end + 1)) {
    if (matchAt(CLOSING, text, end + 1) || matchAt(UP_TO_VALUE, text, end + 1)) return end;
  }
  return -1;
}

function readLeniently(text: string, start: number): StartTag | 'partial' | null {
  const opening = matchAt(OPENING, text, start);
  if (!opening) return matchAt(COULD_GO_ON, text, start + 1) ? 'partial' : null;
  let attributes = '';
  for (let position = OPENING.lastIndex; ; ) {
    const closing = matchAt(CLOSING, text, position);
    if (closing) return { name: opening[1] ?? '', attributes, empty: closing[1] === '/', end: CLOSING.lastIndex };
    const [prefix, name, quote] = matchAt(UP_TO_VALUE, text, position) ?? [];
    if (!prefix || !quote) return matchAt(COULD_GO_ON, text, position) ? 'partial' : null;
    const end = findValueEnd(text, quote, position + prefix.length);
    if (end < 0) return 'partial';
    attributes += ` ${name}="${text.slice(position + prefix.length, end).replaceAll('"', '&quot;')}"`;
    position = end + 1;
  }
}

/** Reads the tag at `start`. `partial`: the text ends inside it. Null: this `<` begins no tag. */
export function readStartTag(text: string, start: number): StartTag | 'partial' | null {
  const match = matchAt(WELL_FORMED, text, start);
  if (!match) return readLeniently(text, start);
  return { name: match[1] ?? '', attributes: match[2] ?? '', empty: match[3] === '/', end: WELL_FORMED.lastIndex };
}

/** Picks one undecoded value out of `StartTag.attributes`, for the passing cases that are never parsed. */
export function attributeReader(name: string): (attributes: string) => string | undefined {
  const pattern = new RegExp(`^(?:${ATTRIBUTE}){0,256}?${SPACE}+${name}${SPACE}*=${SPACE}*(?:"([^"]*)"|'([^']*)')`);
  return (attributes) => {
    const match = attributes.includes(name) ? pattern.exec(attributes) : null;
    return match ? (match[1] ?? match[2]) : undefined;
  };
}
