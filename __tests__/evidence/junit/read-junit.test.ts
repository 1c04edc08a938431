import { describe, expect, it } from 'vitest';
import { MAX_SUITE_DEPTH } from '../../../src/evidence/junit/report-reader.js';
import { MAX_ELEMENT_BYTES } from '../../../src/evidence/junit/splitter.js';
import { triageDir } from '../../support/cli.js';
import { junit } from '../../support/junit.js';
import { workspace } from '../../support/workspace.js';
import { counts, read } from './read.js';

const inSuite = (cases, attributes = '') => `<testsuite name="s" ${attributes}>${cases}</testsuite>`;
const inCase = (children, attributes = '') =>
  inSuite(`<testcase classname="c" name="t" ${attributes}>${children}</testcase>`);

describe('counting', () => {
  it.each([
    ['a bare testcase as the root', '<testcase name="t"/>', '1/0/0/0'],
    ['a root of another name', `<results>${inCase('<failure/>')}</results>`, '1/1/0/0'],
    ['nested suites', inSuite(`${inSuite(inCase('<error/>'))}<testcase/>`), '2/1/0/0'],
    ['a namespace prefix', '<j:testsuite><j:testcase><j:failure>x</j:failure></j:testcase></j:testsuite>', '1/1/0/0'],
    ['several failures in one case', inCase('<failure>a</failure><error>b</error>'), '1/1/0/0'],
    ['a failure beside a skip', inCase('<skipped/><failure/>', 'status="disabled"'), '1/1/0/0'],
    ['status="failed" alone', inCase('', 'status="failed"'), '1/1/0/0'],
    ['status="notrun"', inCase('', "status='notrun'"), '1/0/1/0'],
    ['result="skipped"', inCase('', 'status="run" result="skipped"'), '1/0/1/0'],
    ['a status within a name', inSuite(`<testcase name='x status="failed"'/>`), '1/0/0/0'],
    ["pytest's xfail", inCase('<skipped type="pytest.xfail" message="bug"/>'), '1/0/1/0'],
    ['a flaky element', inCase('<flakyFailure><stackTrace>x</stackTrace></flakyFailure>'), '1/0/0/1'],
    ['reruns that never passed', inCase('<failure>x</failure><rerunFailure>x</rerunFailure>'), '1/1/0/0'],
    ['markup in output', inCase('<system-out><![CDATA[</system-out><failure/>]]></system-out>'), '1/0/0/0'],
    ['a case in a comment', inSuite('<!-- <testcase><failure/></testcase> -->'), '0/0/0/0'],
    ['totals that are too low', inSuite('<testcase><failure/></testcase>', 'tests="0" failures="0"'), '1/1/0/0'],
    ['a raw < in an attribute', inSuite('<testcase name="a<b>" time="<<x>>"><failure/></testcase>'), '1/1/0/0'],
  ])('%s', (_, xml, expected) => {
    const result = read(xml);
    expect(counts(result)).toBe(expected);
    expect(result.gaps).toEqual([]);
  });
});

describe('what a failure holds', () => {
  it.each([
    ['a message alone', '<failure message="boom"/>', 'boom'],
    ['a body alone', '<failure>\n  boom\n</failure>', 'boom'],
    ['a bare &', '<failure message="a & b; c &amp; d"/>', 'a & b; c & d'],
    ['a stray <', '<failure>expected <3> in <init></failure>', 'expected <3> in <init>'],
    ['stray quotes', '<failure message="a 5" disk is "gone"" type="x"/>', 'a 5" disk is "gone"'],
    ['numbers', '<failure>007</failure>', '007'],
    ['entities in CDATA', '<failure><![CDATA[a &lt; b]]></failure>', 'a &lt; b'],
    ['raw colours', '<failure>\x1b[31mboom\x1b[0m</failure>', 'boom'],
    ['escaped colours', '<failure message="&#27;[31mbo#x1B[1mom\\u001b[0m"/>', 'boom'],
    ['nothing', '<failure/>', 'Test failed'],
  ])('%s', (_, element, message) => {
    expect(read(inCase(element)).failures.map((failure) => failure.message)).toEqual([message]);
  });

  it.each(['__proto__', 'constructor', '1.10', 'a > b', 'naïve à 日本 🙂', 'it\'s "so"', '</testcase>'])(
    'the name %s',
    (name) => {
      expect(read(junit([{ classname: 'c', name, message: 'x' }])).failures[0].test).toBe(`c.${name}`);
    },
  );

  it('keeps each way in which one test failed, once', () => {
    const { failures } = read(inCase('<failure>a</failure><rerunFailure>a</rerunFailure><rerunError>b</rerunError>'));
    expect(failures.map((failure) => failure.message)).toEqual(['a', 'b']);
  });

  it("takes the case's output, even from before the failure, else the suite's", () => {
    const own = '<testcase><system-out>out</system-out><failure/><system-err>err</system-err></testcase>';
    const { failures } = read(inSuite(`${own}<testcase><failure/></testcase><system-out>shared</system-out>`));
    expect(failures.map((failure) => failure.output)).toEqual(['out\nerr', 'shared']);
  });

  it('gives a retried attempt its own trace and output', () => {
    const attempt = '<flakyError message="m"><stackTrace>trace</stackTrace><system-out>first</system-out></flakyError>';
    const [failure] = read(inCase(`${attempt}<system-out>second</system-out>`)).failures;
    expect(failure).toMatchObject({ trace: 'trace', output: 'first\n', passedOnRetry: true });
  });

  it("prefers the failure's file and line to the testcase's", () => {
    const { failures } = read(
      inCase('<failure file="b.c" line="9">x</failure><error>y</error>', 'file="a.c" line="3"'),
    );
    expect(failures.map((failure) => failure.declared)).toEqual([
      { path: 'b.c', line: 9 },
      { path: 'a.c', line: 3 },
    ]);
  });

  it('takes an error on the suite as a failure that is no test', () => {
    const result = read(inSuite('<error message="setUpClass failed"/><testcase/>', 'errors="1"'));
    expect(counts(result)).toBe('1/0/0/0');
    expect(result).toMatchObject({ failures: [{ test: 's', message: 'setUpClass failed' }], gaps: [] });
  });

  it('knows that pytest runs nothing after a collection error', () => {
    expect(read(inCase('<error message="collection failure">x</error>')).failures[0].stoppedRun).toMatch(/collect/);
  });
});

describe('repeated testcases', () => {
  const attempts = (...outcomes) => junit(outcomes.map((message) => ({ message })));

  it.each([
    [['x', undefined], '1/0/0/1'],
    [[undefined, 'x'], '1/1/0/0'],
    [['x', 'y'], '1/1/0/0'],
    [[undefined, undefined], '2/0/0/0'],
  ])('%j as retries', (outcomes, expected) => {
    expect(counts(read(attempts(...outcomes), { repeatsAreRetries: true }))).toBe(expected);
  });

  it('are separate tests by default', () => {
    expect(counts(read(attempts('x', undefined)))).toBe('2/1/0/0');
  });

  it('are separate in different suites and files', async () => {
    const suites = `<testsuites>${junit([{ message: 'x' }], { name: 'a' })}${junit([{}], { name: 'b' })}</testsuites>`;
    const dir = workspace({ 'a.xml': suites, 'b.xml': junit([{}], { name: 'a' }) });
    const { report } = await triageDir(dir, ['--repeats-are-retries']);
    expect(counts(report)).toBe('3/1/0/0');
  });
});

describe('a report that cannot vouch for the run', () => {
  it.each([
    ['totals with no element', inSuite('<testcase/>', 'failures="1"'), /counts 1 failure or error but shows 0/],
    ['an error beyond the failures', inSuite('<testcase><failure/></testcase>', 'failures="1" errors="1"'), /shows 1/],
    ['totals on the root', `<testsuites errors="2">${inCase('')}</testsuites>`, /counts 2/],
    ['a cut in the first tag', '<?xml version="1.0"?><testsuite na', /cut off/],
    ['an unclosed element', inCase('<system-out>x<failure/>'), /<system-out> is not closed/],
    ['an unreadable tag', inCase('<failure message=x/>'), /<failure> tag cannot be read/],
    ['entities', `<!DOCTYPE x [<!ENTITY a "&b;&b;">]>${inCase('&a;')}`, /entities/],
    ['deep nesting', '<testsuite>'.repeat(MAX_SUITE_DEPTH + 1), /nest more than/],
  ])('%s', (_, xml, gap) => {
    expect(read(xml).gaps[0]).toMatch(gap);
  });

  it('accepts a flaky element for a total', () => {
    expect(read(inSuite('<testcase><flakyFailure/></testcase>', 'failures="1"')).gaps).toEqual([]);
  });

  it('keeps a failure that is cut in two', () => {
    const result = read('<testsuite><testcase/><testcase name="t"><failure><![CDATA[half a mess');
    expect(counts(result)).toBe('2/1/0/0');
    expect(result.failures[0].message).toBe('half a mess');
  });

  it('limits the output of a failed test, but not that of a passing one', () => {
    const output = `<system-out>${'x'.repeat(MAX_ELEMENT_BYTES + 1)}</system-out>`;
    expect(read(inCase(output)).gaps).toEqual([]);
    expect(read(inCase(`<failure message="m"/>${output}`)).gaps).toEqual([expect.stringMatching(/over 32 MiB/)]);
  });
});

describe('when a test ran', () => {
  const start = Date.parse('2026-03-01T10:00:00Z');
  const windowOf = (cases, suite) => {
    const { window } = read(junit(cases, suite), { written: start }).failures[0];
    return window && [window.fileStart, window.start, window.end].map((time) => (time - start) / 1000);
  };
  const cases = [
    { classname: 'test_a', time: 10 },
    { classname: 'test_b', time: 5 },
    { classname: 'test_b.TestCancel', time: 2, message: 'x' },
  ];
  const timestamp = '2026-03-01T11:00:00.000+01:00';

  it('follows from the durations before it', () => {
    expect(windowOf(cases, { timestamp, time: 17 })).toEqual([10, 15, 17]);
  });
  it('widens by the time that no test accounts for', () => {
    expect(windowOf(cases, { timestamp, time: 20 })).toEqual([10, 15, 20]);
  });
  it("is the whole suite's when tests ran side by side", () => {
    expect(windowOf(cases, { timestamp, time: 11 })).toEqual([0, 0, 11]);
  });
  it("takes the case's own stamp", () => {
    expect(windowOf([{ timestamp: '2026-03-01T10:00:30Z', time: '1,5', message: 'x' }])).toEqual([30, 30, 32.5]);
  });
  it('is unknown without a real stamp', () => {
    expect(windowOf(cases, { timestamp: '1970-01-01T00:00:00', time: 17 })).toBeNull();
  });
});

describe('files', () => {
  const clean = `<?xml version="1.0"?>\n${junit([{ name: 'café', message: 'größe', body: 'größe\nline two' }, {}])}`;

  it.each([
    ['a BOM', Buffer.from(`\ufeff${clean}`)],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['UTF-16 without a BOM', Buffer.from(clean, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['Latin-1', Buffer.from(clean, 'latin1')],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
  ])('%s reads as the clean file does', async (_, content) => {
    const [saved, original] = await Promise.all(
      [content, clean].map((text) => triageDir(workspace({ 'r.xml': text }))),
    );
    expect(saved.report).toEqual(original.report);
    expect(saved.report.failures[0].test).toBe('suite.café');
  });

  it('names each file that is not JUnit, and reads the rest', async () => {
    const dir = workspace({
      'junit.xml': '',
      'nunit.xml': '<test-run failed="5"><test-case/></test-run>',
      'run.trx': '<TestRun></TestRun>',
      'xunit.xml': '<assemblies></assemblies>',
      'good.xml': junit([{}]),
    });
    const { report } = await triageDir(dir);
    expect(report.tests.total).toBe(1);
    expect(report.warnings.map((warning) => /^(\S+): not a JUnit report \((.*?)\)/.exec(warning).slice(1))).toEqual([
      ['junit.xml', 'the file is empty'],
      ['nunit.xml', 'NUnit 3'],
      ['run.trx', 'TRX'],
      ['xunit.xml', 'xUnit.net'],
    ]);
  });
});
