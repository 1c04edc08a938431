import fc from 'fast-check';
import markdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { adoptedIn } from '../../src/link/adoption.js';
import { groupCauses } from '../../src/model/causes.js';
import { MARKER_PREFIX } from '../../src/model/tracker.js';
import { toPart } from '../../src/publish/pull-request-state.js';
import { toSighting } from '../../src/publish/sightings.js';
import { mergeTallies, totalsOf } from '../../src/publish/tally/state.js';
import { draftIssue } from '../../src/render/issue-draft.js';
import { code, fenced, link, prose } from '../../src/render/markdown.js';
import { renderRegression } from '../../src/render/notices.js';
import { renderPullRequestComment } from '../../src/render/pull-request-comment.js';
import { renderSummary } from '../../src/render/summary.js';
import { renderTally } from '../../src/render/tally.js';
import { mergeReports } from '../../src/triage/merge/merge.js';
import { aReport, aReportedFailure, aRun } from '../support/report.js';

const toHtml = (markdown) => markdownIt({ html: true, linkify: true }).render(markdown);

const PIECES = [
  ...['`', '``', '```', '~~~', '`'.repeat(90), '\n', '\n\n', '\r', '\u2028', ' ', '    ', '|', '\\', '\\|', '*', '__'],
  ...['# ', '> ', '- ', '1. ', '---', '===', '$', '[', ']', '[a](b)', '![a](b)', '[x]: y', '&commat;', '&#64;', 'x'],
  ...['<', '>', '<b>', '</details>', '</code>', '</summary>', '<!--', '-->', '<img src=x>', '\x1b[31m', '\0', '\ud83d'],
  ...['@outsider', '#77', 'GH-77', 'AB#77', '!77', 'https://example.com/x', 'www.example.com'],
  ...[`\n${MARKER_PREFIX}tally:1 AAAA -->\n`, '\ndejafail: v1:0123456789abcdef\n', '<!-- deja', 'fail:'],
];
const awkward = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 8 })
  .chain((pieces) => fc.constantFrom(`z${pieces.join('')}`, `${pieces.join('')}z`));

/** Everything that we post, with `text` wherever a test, log, branch or issue has a say. */
function everythingPosted(text) {
  const failure = (fields) =>
    aReportedFailure({
      ...{ test: text, message: text, signature: text, reason: text, rule: text, suggestedRule: text },
      trace: `trace ${text}`,
      location: { path: text, line: 1 },
      evidence: { path: text, line: 1 },
      issue: { number: null, url: null, label: text, title: text },
      proof: [{ where: text, text }],
      related: [{ reason: text, rule: text, adopt: text }],
      notes: [text],
      ...fields,
    });
  const failures = [failure({}), failure({ verdict: 'known' }), failure({ verdict: 'regression' })];
  const run = aRun({ job: text, branch: text, host: text, workflow: text });
  const incomplete = [{ kind: 'evidence', reason: text, blocking: true }];
  const jobs = [aReport({ failures, incomplete, run, warnings: [text] }), aReport({ run: aRun({ job: 'other' }) })];
  const report = mergeReports(jobs);
  const sightings = ['1', '2', '3'].map((id) => toSighting({ run: { ...run, id }, versions: { '*': text }, failures }));
  return [
    renderSummary(report, { maxBytes: 65_535 }),
    renderPullRequestComment('abc', [toPart(report, run, 'check', {})]),
    renderTally(totalsOf(mergeTallies([], sightings))),
    renderRegression(failures[2], run),
    draftIssue(groupCauses(failures)[0], run, 1000).body,
  ];
}

const outsideCode = (html) => html.replace(/<code[^>]*>[\s\S]*?<\/code>/g, '');
const elementsOf = (markdown) => outsideCode(toHtml(markdown)).match(/<[^>]*>/g);

describe('text from tests', () => {
  test('adds no element, mention, issue link, marker or adoption to anything that is posted', () => {
    const plain = everythingPosted('z').map(elementsOf);
    const property = fc.property(awkward, (text) => {
      for (const [index, markdown] of everythingPosted(text).entries()) {
        expect(elementsOf(markdown)).toEqual(plain[index]);
        const visible = outsideCode(toHtml(markdown)).replace(/<[^>]*>/g, '');
        expect(visible).not.toMatch(/@\w|[#!]\d|GH-\d|:\/\/|www\./);
        expect(markdown).not.toContain(MARKER_PREFIX);
        expect(adoptedIn(markdown)).not.toContain('v1:0123456789abcdef');
        expect(markdown.isWellFormed()).toBe(true);
      }
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  });

  test('is still shown as it was written', () => {
    expect(toHtml(code('a `b` <c> | *d*'))).toBe('<p><code>a `b` &lt;c&gt; | *d*</code></p>\n');
    expect(toHtml(fenced('```\n</details>', 100))).toContain('```\n&lt;/details&gt;\n</code>');
    expect(toHtml(prose('in `__init__` of a_b_c & <T>'))).toBe(
      '<p>in <code>__init__</code> of a_b_c &amp; &lt;T&gt;</p>\n',
    );
  });
});

test('advice can be copied as it stands', () => {
  const note = 'since abc1234 (https://example.com/a#1); comment `dejafail: v1:3f9c0a17d2b4e6f8`';
  expect(prose(note)).toBe('since abc1234 (`https://example.com/a#1`); comment `dejafail: v1:3f9c0a17d2b4e6f8`');
});

test('only a web address becomes a link, and it cannot end the link early', () => {
  expect(link('a', 'javascript:alert(1)')).toBe('a');
  expect(link('a', 'https://')).toBe('a');
  expect(link('a', 'https://example.com/x) [b](y|z')).toBe('[a](https://example.com/x%29%20[b]%28y%7Cz)');
});
