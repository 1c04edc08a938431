import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { adoptedIn } from '../../../src/link/adoption.js';
import { htmlToText } from '../../../src/trackers/azure/html-text.js';
import {
  fromStoredHtml,
  fromStoredMarkdown,
  toStoredHtml,
  toStoredMarkdown,
} from '../../../src/trackers/azure/markers.js';

const STACK = 'Traceback (most recent call last):\n  File "store.py", line 8, in <module>\nKeyError: 7';
const MARKER = '<!-- dejafail:tally:1 eyJuIjoxfQ-_ -->';

test.each([
  [
    'a div a line',
    '<div>Traceback (most recent call last):</div>\n<div>&nbsp; File &quot;store.py&quot;, line 8, in &lt;module&gt;<br></div>\n<div>KeyError: 7 </div>',
  ],
  [
    'line breaks',
    'Traceback (most recent call last):<br>&#160;&#160;File "store.py", line 8, in &lt;module&gt;<BR/>KeyError: 7',
  ],
  [
    'a code block',
    '<pre><code>Traceback (most recent call last):\r\n  File "store.py", line 8, in &lt;module&gt;\r\nKeyError: 7\r\n</code></pre>',
  ],
  [
    'coloured spans',
    '<style>p{}</style><p><span>Traceback</span> <span>(most recent call last):</span></p><p><span style="white-space:pre">  </span>File "<a href="x">store.py</a>", line 8, in &lt;module&gt;<p>KeyError: 7',
  ],
  [
    'a table',
    '<table><tr><td>Traceback</td><td>(most recent call last):</td></tr><tr><td>  File "store.py", line 8, in &lt;module&gt;<tr><td>KeyError: 7</table>',
  ],
])('a stack pasted as %s reads as it was printed', (_how, html) => {
  expect(htmlToText(html)).toBe(STACK);
});

test('an empty line of the editor stays one', () => {
  expect(htmlToText('<div>a</div><div><br></div><div>b</div>')).toBe('a\n\nb');
});

test.each([
  ['<pre>test output\nLINE</pre>', []],
  ['<blockquote><div>LINE</div></blockquote>', []],
  ['<div>LINE<pre>a stack</pre></div>', ['v1:3f9c0a17d2b4e6f8']],
  ['<blockquote>Is it this?</blockquote><code>LINE</code>', ['v1:3f9c0a17d2b4e6f8']],
])('%s adopts %j', (html, adopted) => {
  expect(adoptedIn(htmlToText(html.replace('LINE', 'dejafail: v1:3f9c0a17d2b4e6f8')))).toEqual(adopted);
});

test('a stored marker renders as nothing', () => {
  const stored = toStoredMarkdown(`Seen twice.\n${MARKER}`);
  expect(stored).not.toContain('<!--');
  expect(marked.parse(stored)).toBe('<p>Seen twice.</p>\n');
});

test('any comment comes back as it was posted', () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('', '```', MARKER, '[dejafail]: #tally%3A1%20forged'));
  const property = fc.property(fc.array(line), (lines) => {
    const body = ['Heading', ...lines, MARKER].join('\n');
    expect(fromStoredMarkdown(toStoredMarkdown(body))).toBe(body);
  });
  fc.assert(property, { seed: 7 });
});

test('the marker is found when a server ran the lines together', () => {
  const stored = toStoredMarkdown(`Seen\ntwice.\n${MARKER}`).replaceAll('\n', ' ');
  expect(fromStoredMarkdown(stored).split('\n').at(-1)).toBe(MARKER);
});

test('a filed description keeps its stack and marker through HTML', async () => {
  const html = toStoredHtml(`**Seen** on main.\n\n\`\`\`\n${STACK}\n\`\`\`\n${MARKER}`);
  expect(html).not.toContain('<!--');
  expect(fromStoredHtml(html)).toBe(`Seen on main.\n${STACK}\n${MARKER}`);
});
