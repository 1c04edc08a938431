import { RUNNERS } from './runners/all.js';
import { anyOf } from './runners/runner.js';

const DIGITS = [...'0123456789'];
/** With their digits, these are rare even in a log that is full of the word. */
export const TOTALS_NEEDLES = [
  ...DIGITS.flatMap((digit) => [`${digit} fail`, `${digit} FAIL`, `${digit} Fail`]),
  ...DIGITS.slice(1).flatMap((digit) => [`ailed: ${digit}`, `ailures: ${digit}`]),
  'tests failed',
  'test failed',
];

const MAX_TOTALS_LENGTH = 200;
/** Words that a line of totals may have besides those of `COUNTING`: a name, say. */
const MAX_OTHER_WORDS = 2;
const UNIT = '(?:test ?cases?|tests?|specs?|examples?|checks?|scenarios?|cases?)';
const FAILED = '(?:fail(?:s|ed|ing|ures?)?|errors?|errored)';
// `Failures: 2, Errors: 1`, `failed=2`, `# fail 2`.
const LABEL_FIRST = new RegExp(String.raw`(?<!expected )\b${FAILED}(?: ${UNIT})? ?[:=] *(\d+)\b|^\W*fail (\d+)$`, 'gi');
// `2 failed`, `2 tests failed`, `2 of 5 tests failed`.
const NUMBER_FIRST = new RegExp(
  String.raw`(?<![\w.#/-])(\d+)(?:(?: of | out of |/)\d+)? (?:${UNIT} )?${FAILED}\b(?! as expected)`,
  'gi',
);
const OF_TESTS = new RegExp(String.raw`\b(?:${UNIT}|pass(?:ed|es|ing)?)\b`, 'i');
const COUNTING = new RegExp(
  `^(?:${UNIT}|${FAILED}|pass(?:ed|es|ing)?|ok|succe\\w+|skip\\w*|ignored|pending|total|r[ua]ns?|executed|completed|finished|results?|summary|assertions?|time|duration|sec\\w*|m?s|and|in|of|out|with)$`,
  'i',
);
/** These count files or assertions, repeat a part of the totals, are a logger's, or give a test's number. */
const NOT_TOTALS =
  /^\s*(?:Test (?:Suites|Files)|Snapshots|(?:\[doctest\] )?assertions:|[❯›+] |\[ +FAILED +\])|Time elapsed|failed \(\d+ errors?\)$|\d FAILED TEST SUITES?$|^\s*Failed tests?: +\d|\b(?:INFO|DEBUG|WARN(?:ING)?)\b|\b(?:[Tt]est|[Aa]ttempt|[Tt]ry|[Cc]heck|[Ss]tep|[Cc]ase) [\d/]+ fail/;
const RUNNERS_TOTALS = anyOf(...RUNNERS.flatMap(({ totals }) => totals ?? []));

function sumOf(text: string, pattern: RegExp): number | null {
  const counts = [...text.matchAll(pattern)].map(([, first, second]) => Number(first ?? second));
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
}

function readsAsTotals(text: string): boolean {
  const others = (text.match(/[a-z][\w'./-]*\w/gi) ?? []).filter((word) => !COUNTING.test(word)).length;
  return OF_TESTS.test(text) ? others <= MAX_OTHER_WORDS : others === 0 && /fail/i.test(text);
}

/** How many tests failed by a line of totals, whichever runner printed it; 0 for any other line. */
export function failedTestsCountedBy(text: string): number {
  if (text.length > MAX_TOTALS_LENGTH || !/fail|error/i.test(text) || NOT_TOTALS.test(text)) return 0;
  const count = sumOf(text, LABEL_FIRST) ?? sumOf(text, NUMBER_FIRST) ?? 0;
  return count > 0 && (RUNNERS_TOTALS.test(text) || readsAsTotals(text)) ? count : 0;
}
