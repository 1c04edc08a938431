import { MAX_ELEMENT_BYTES, type TextElement } from './splitter.js';

export const MAX_HELD_ELEMENTS = 10_000;

/** The failures, or the output, of one case or suite: together they get no more room than one element does. */
export class HeldElements {
  readonly elements: TextElement[] = [];
  bytes = 0;
  /** The name of the first element that was cut short or dropped. */
  lost: string | null = null;

  add(element: TextElement): this {
    const bytes = element.content.length + element.attributes.length;
    const { length } = this.elements;
    const fits = length === 0 || (length < MAX_HELD_ELEMENTS && this.bytes + bytes <= MAX_ELEMENT_BYTES);
    if (!fits || element.clipped) this.lost ??= element.name;
    if (fits) {
      this.elements.push(element);
      this.bytes += bytes;
    }
    return this;
  }
}
