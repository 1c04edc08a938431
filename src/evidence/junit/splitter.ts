import { readStartTag, SPACE, type StartTag } from './start-tag.js';

/** The most that is kept of one tag, one failure or one test's output. */
export const MAX_ELEMENT_BYTES = 32 * 2 ** 20;

/** An element whose content is text, as written. Its strings hold one character for each byte. */
export interface TextElement {
  name: string;
  attributes: string;
  content: string;
  /** The content went past MAX_ELEMENT_BYTES, and its end was dropped. */
  clipped: boolean;
}

export interface SplitterEvents {
  open(name: string, attributes: string): void;
  close(name: string): void;
  /** Whether cases that passed may just be counted, with `passed`, instead of opened and closed. */
  onlyCounts(): boolean;
  passed(amount: number): void;
  text(element: TextElement): void;
  /** The markup is broken in a way that could hide a failure. */
  damaged(problem: string): void;
}

const TEXT_ELEMENTS: ReadonlySet<string> = new Set([
  ...['failure', 'error', 'skipped', 'system-out', 'system-err'],
  ...['flakyFailure', 'flakyError', 'rerunFailure', 'rerunError'],
]);
const END_TAG = /<\/(?:[\w.-]{1,32}:)?([\w.-]{1,64})[ \t\r\n]{0,64}>/y;
const TAG_THAT_MATTERS = /<(testcase|testsuite|failure|error)[ \t\r\n]/y;
const TEXT = String.raw`<!\[CDATA\[[^\]]*(?:\](?!\]>)[^\]]*){0,64}\]\]>|[^<]*`;
const OUTPUT = `<system-(?:out|err)(?:/>|>(?:${TEXT})</system-(?:out|err)>)`;
/** Any other status may say that the test failed or was skipped. */
const HARMLESS_ATTRIBUTE =
  ' (?:(?:name|classname|time|file|line|timestamp|assertions)="[^"]*"|status="run"|result="completed")';
const PLAIN_CASE = new RegExp(
  `${SPACE}*<testcase((?:${HARMLESS_ATTRIBUTE}){2,9}) ?(?:/>|>(?:${SPACE}*${OUTPUT}){0,2}${SPACE}*</testcase>)`,
  'y',
);
const LONG_OUTPUT = 16_384;
/** Enough to hold any end tag or the opening of any section. */
const LOOKAHEAD = 256;

/**
 * Cuts a JUnit report into tags and text elements as its bytes arrive, without decoding them. Inside a text element
 * only its own end tag counts, so stray markup in a stack trace cannot disturb the structure.
 */
export class Splitter {
  private text = '';
  private position = 0;
  /** Scanning waits for this much text, so that a huge tag is not read again for every chunk. */
  private wanted = 0;
  /** What ends the comment or CDATA section that we are in. */
  private sectionEnd: string | null = null;
  private element: TextElement | null = null;
  private contentStart = 0;
  /** Cases that outgrow a chunk never match as plain ones, and would be searched twice. */
  private outputIsLong = false;

  constructor(private readonly events: SplitterEvents) {}

  /** False when a single tag is past the limit, and reading cannot go on. */
  write(chunk: Buffer): boolean {
    this.text += chunk.toString('latin1');
    if (this.text.length < this.wanted) return true;
    this.scan(false);
    return this.text.length <= MAX_ELEMENT_BYTES;
  }

  /** False if the input stopped inside a tag, section or text element. */
  end(): boolean {
    this.scan(true);
    const whole = this.text === '' && this.sectionEnd === null && this.element === null;
    if (this.element) {
      this.keepContent(this.text.length);
      this.events.text(this.element);
    }
    return whole;
  }

  private scan(last: boolean): void {
    while (this.sectionEnd ? this.skipSection(this.sectionEnd) : this.readMarkup(last));
    this.keepContent(this.position);
    this.text = this.text.slice(this.position);
    this.position = 0;
    this.contentStart = 0;
    this.wanted = this.text.length > LOOKAHEAD ? this.text.length * 2 : 0;
  }

  private skipSection(marker: string): boolean {
    const end = this.text.indexOf(marker, this.position);
    if (end < 0) {
      this.position = Math.max(this.position, this.text.length - marker.length + 1);
      return false;
    }
    this.position = end + marker.length;
    this.sectionEnd = null;
    return true;
  }

  /** Goes past the next `<`. False if that needs more text. */
  private readMarkup(last: boolean): boolean {
    const { text } = this;
    const start = text.indexOf('<', this.position);
    this.position = start < 0 ? text.length : start;
    if (start < 0 || (!last && text.length - start < LOOKAHEAD)) return false;

    const second = text[start + 1];
    if (second === '!') this.readDeclaration(start);
    else if (second === '/') this.readEndTag(start);
    else if (this.element || second === '?') this.position = start + 1;
    else if (this.outputIsLong || !this.skipPlainCases(start)) {
      const tag = readStartTag(text, start);
      if (tag === 'partial') return false;
      if (tag) this.openElement(tag);
      else this.skipStray(start);
    }
    return true;
  }

  /** Most of a report is short cases that hold nothing but output. One match gets past each. */
  private skipPlainCases(start: number): boolean {
    const { text, events } = this;
    PLAIN_CASE.lastIndex = start;
    if (events.onlyCounts()) {
      let amount = 0;
      for (; PLAIN_CASE.test(text); amount++) this.position = PLAIN_CASE.lastIndex;
      events.passed(amount);
    } else {
      for (let match = PLAIN_CASE.exec(text); match; match = PLAIN_CASE.exec(text)) {
        this.position = PLAIN_CASE.lastIndex;
        events.open('testcase', match[1] ?? '');
        events.close('testcase');
      }
    }
    return this.position > start;
  }

  private readDeclaration(start: number): void {
    if (this.text.startsWith('<![CDATA[', start)) this.sectionEnd = ']]>';
    else if (this.text.startsWith('<!--', start)) this.sectionEnd = '-->';
    else if (!this.element && this.text.startsWith('<!ENTITY', start)) {
      this.events.damaged('it defines XML entities, which are never expanded');
    }
    this.position = start + 2;
  }

  private readEndTag(start: number): void {
    END_TAG.lastIndex = start;
    const name = END_TAG.exec(this.text)?.[1];
    this.position = name ? END_TAG.lastIndex : start + 2;
    const { element } = this;
    if (!name || (element && name !== element.name && name !== 'testcase')) return;
    if (element) {
      this.keepContent(start);
      this.element = null;
      this.outputIsLong = element.content.length > LONG_OUTPUT;
      this.events.text(element);
      if (name === element.name) return;
      this.events.damaged(`a <${element.name}> is not closed`);
    }
    this.events.close(name);
  }

  private openElement({ name, attributes, empty, end }: StartTag): void {
    this.position = end;
    if (!TEXT_ELEMENTS.has(name)) {
      this.events.open(name, attributes);
      if (empty) this.events.close(name);
      return;
    }
    const element = { name, attributes, content: '', clipped: false };
    if (empty) this.events.text(element);
    else this.element = element;
    this.contentStart = end;
  }

  private skipStray(start: number): void {
    TAG_THAT_MATTERS.lastIndex = start;
    const name = TAG_THAT_MATTERS.exec(this.text)?.[1];
    if (name) this.events.damaged(`a <${name}> tag cannot be read`);
    this.position = start + 1;
  }

  private keepContent(end: number): void {
    const { element, contentStart } = this;
    if (!element) return;
    const room = MAX_ELEMENT_BYTES - element.content.length;
    if (end - contentStart > room) element.clipped = true;
    element.content += this.text.slice(contentStart, Math.min(end, contentStart + room));
  }
}
