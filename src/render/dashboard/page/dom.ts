import type { PageLink } from './page-data.js';

type Child = Node | string | null | false;
type Attributes = Record<string, string | number>;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/** Strings become text nodes. Nothing in the page is ever parsed as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function link({ label, url }: PageLink): HTMLElement {
  return url ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, label) : h('span', {}, label);
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = h('button', { type: 'button', ...attributes }, ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** `options` maps each value to its label. */
export function select(label: string, options: [string, string][], onChange: (value: string) => void): HTMLElement {
  const made = h('select', { 'aria-label': label }, ...options.map(([value, text]) => h('option', { value }, text)));
  made.addEventListener('change', () => onChange(made.value));
  return made;
}
