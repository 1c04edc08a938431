import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, it } from 'vitest';
import { escapeXml } from '../../support/junit.js';
import { read } from './read.js';

// FUZZ_RUNS=100000 turns these into a long fuzz run.
const settings = { seed: 20260301, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const fragment = fc.constantFrom(
  'a',
  'é',
  'à',
  '日',
  '🙂',
  ' ',
  '<',
  '>',
  '&',
  '"',
  "'",
  ']]',
  '--',
  '</testcase>',
  '<failure/>',
  '&amp;',
  '=',
);
const text = fc.array(fragment, { maxLength: 6 }).map((parts) => `x${parts.join('')}x`);
const content = fc.tuple(text, fc.constantFrom('escaped', 'cdata', 'comment')).map(([value, form]) => {
  if (form === 'cdata') return `<![CDATA[${value.replaceAll(']]>', ']]]]><![CDATA[>')}]]>`;
  return form === 'comment' ? `${escapeXml(value)}<!-- </failure> -->` : escapeXml(value);
});
const child = fc
  .tuple(fc.constantFrom('failure', 'skipped', 'system-out', 'system-err'), content, fc.nat(300))
  .map(([name, body, padding]) => `<${name}>${body}</${name}>${' '.repeat(padding)}`);
const testcase = fc
  .tuple(text, fc.uniqueArray(child, { maxLength: 3, selector: (xml) => xml.slice(0, 9) }))
  .map(
    ([name, children]) =>
      `<testcase classname="c"${name.length % 4 ? ' ' : '\n'}name="${escapeXml(name)}">${children.join('')}</testcase>`,
  );
const suite = fc
  .array(testcase, { maxLength: 4 })
  .map((cases) => `<testsuite name='s'>${cases.join('\n')}</testsuite>`);
const report = fc
  .array(suite, { maxLength: 3 })
  .map((suites) => `<?xml version="1.0"?><testsuites>${suites.join('')}</testsuites>`);

/** The same facts, from a conforming parser. */
function readWithSaxes(xml) {
  const cases = [];
  const parser = new SaxesParser();
  let inside = null;
  const append = (value) => {
    if (inside === 'failure') cases.at(-1).trace += value;
  };
  parser.on('opentag', ({ name, attributes }) => {
    inside = name;
    if (name === 'testcase') cases.push({ test: `c.${attributes.name}`, trace: '' });
    else if (name === 'failure' || name === 'skipped') cases.at(-1)[name] = true;
  });
  parser.on('closetag', () => {
    inside = null;
  });
  parser.on('text', append);
  parser.on('cdata', append);
  parser.write(xml).close();
  const failed = cases.filter(({ failure }) => failure);
  const skipped = cases.filter((found) => found.skipped && !found.failure);
  return {
    tests: { total: cases.length, failed: failed.length, skipped: skipped.length, flaky: 0 },
    failures: failed.map(({ test, trace }) => ({ test, trace })),
    gaps: [],
  };
}

const mutated = fc
  .tuple(
    report,
    fc.array(
      fc.tuple(
        fc.nat(),
        fc.nat(8),
        fc.oneof(fragment, fc.constantFrom('<![CDATA[', '<!--', '\0', '<stackTrace>', '<?')),
      ),
      { maxLength: 5 },
    ),
  )
  .map(([xml, edits]) =>
    edits.reduce(
      (result, [at, drop, insert]) =>
        result.slice(0, at % xml.length) + insert + result.slice((at % xml.length) + drop),
      xml,
    ),
  );

it('agrees with saxes on well-formed reports', () => {
  fc.assert(
    fc.property(report, (xml) => void expect(read(xml)).toMatchObject(readWithSaxes(xml))),
    settings,
  );
});

it('reads a damaged report without an internal fault, and the same wherever its chunks end', () => {
  fc.assert(
    fc.property(mutated, fc.integer({ min: 1, max: 400 }), (xml, chunk) => {
      const whole = read(xml);
      expect(whole.gaps.join()).not.toMatch(/cannot be read:/);
      expect(read(xml, { chunk })).toEqual(whole);
    }),
    settings,
  );
});

it('never takes a report for whole when it is cut after its first failure begins', () => {
  const failing = report.filter((xml) => xml.includes('<failure>'));
  fc.assert(
    fc.property(failing, fc.nat(), (xml, offset) => {
      const bytes = Buffer.from(xml);
      const first = bytes.indexOf('<failure>');
      expect(read(bytes.subarray(0, first + (offset % (bytes.length - first)))).gaps).not.toEqual([]);
    }),
    settings,
  );
});

// At these sizes a quadratic reader would run for hours, so finishing at all is the test.
it.each(['<', '<a ', '<a b="', '<a b="c" ', '" ', '<![CDATA[', '<!--', '</', '<testcase>', '&', '<system-out>', ' '])(
  'gets through a megabyte of %j',
  (unit) => {
    const junk = unit.repeat(2 ** 20 / unit.length);
    for (const opening of ['<testsuite>', '<testsuite><testcase><failure>', '<testsuite><testcase name="']) {
      expect(read(opening + junk).gaps.at(-1)).toMatch(/cut off/);
    }
  },
);
