import type { Location } from '../../model/frame.js';
import { isTodo, unescapeNodeName, unwrapNodeFailure, withoutSubtestCount } from './dialects.js';
import { type ParsedElement, parseAttributes, parseElement, parseText } from './element.js';
import { endedGoBinary, withoutGoEvents } from './go-reports.js';
import type { HeldElements } from './held-elements.js';
import type { TextElement } from './splitter.js';
import { attributeReader } from './start-tag.js';

/** A testcase as the splitter gave it. */
export interface RawCase {
  attributes: string;
  /** Failures and errors, of the last attempt and of earlier ones. */
  problems: HeldElements;
  output: HeldElements;
  skipped: TextElement | null;
}

/** `flaky`: it failed, and then passed on retry. */
export type CaseOutcome = 'passed' | 'skipped' | 'failed' | 'flaky';

/** One failure or error element, decoded. */
export interface Problem {
  test: string | null;
  testFile: string | null;
  type: string | null;
  message: string;
  trace: string;
  output: string;
  declared: Location | null;
  /** The process that ran the tests ended with it. */
  fatal?: boolean;
}

const statusOf = attributeReader('status');
const resultOf = attributeReader('result');
const FAILED_STATUS = /^(?:fail(?:ed|ure)?|error(?:ed)?|broken|crash(?:ed)?|aborted|time_?out|timed[ _-]?out)$/i;
const SKIPPED_STATUS = /^(?:skip(?:ped)?|disabled|not[ _-]?run|ignored|pending|suppressed|untested|todo)$/i;

const says = (pattern: RegExp, value: string | undefined): boolean => value !== undefined && pattern.test(value);

export function outcomeOf({ attributes, problems: { elements: problems }, skipped }: RawCase): CaseOutcome {
  if (skipped && isTodo(skipped)) return 'skipped';
  const status = statusOf(attributes);
  const result = resultOf(attributes);
  if (says(FAILED_STATUS, status) || says(FAILED_STATUS, result)) return 'failed';
  const skip = skipped !== null || says(SKIPPED_STATUS, status) || says(SKIPPED_STATUS, result);
  if (problems.length === 0) return skip ? 'skipped' : 'passed';
  return !skip && problems.every(({ name }) => name.startsWith('flaky')) ? 'flaky' : 'failed';
}

export function decodeOutput({ elements }: HeldElements): string {
  return elements
    .map(({ content }) => parseText(content))
    .filter((text) => text.trim())
    .join('\n');
}

/** `Class.method`, without saying the class twice where the name already holds it. */
function testName(owner: string | undefined, name: string | undefined): string | null {
  if (!owner || !name) return name || owner || null;
  return name === owner || name.startsWith(`${owner}.`) || name.startsWith(`${owner} `) ? name : `${owner}.${name}`;
}

function declaredIn({ file, line }: ParsedElement['attributes']): Location | null {
  return file ? { path: file.replaceAll('\\', '/'), line: Number(line) >= 1 ? Math.floor(Number(line)) : null } : null;
}

/** Drops the blank lines around a text, and keeps the indentation of its first line. */
function trimLines(text: string): string {
  const start = text.length - text.trimStart().length;
  return text.slice(text.lastIndexOf('\n', start) + 1).trimEnd();
}

/** `suiteAttributes` stand in for the class and the file where the case names none. */
export function problemsOf(raw: RawCase, suiteAttributes: string): Problem[] {
  const testcase = parseAttributes(raw.attributes);
  const { name, classname, class: owner = classname, file, status, result, id } = testcase;
  const suite = classname || owner ? null : parseAttributes(suiteAttributes);
  const group = classname?.trim() || owner?.trim() || suite?.name?.trim();
  const test = testName(group, unescapeNodeName(name, classname)?.trim() || id);
  const testFile = file || suite?.file || group || null;
  const output = decodeOutput(raw.output);
  if (raw.problems.elements.length === 0) {
    const message = `the test's status is "${status ?? result}"`;
    return [{ test, testFile, type: null, message, trace: '', output, declared: declaredIn(testcase) }];
  }
  return withoutSubtestCount(raw.problems.elements).map((problem) => {
    const element = parseElement(problem.attributes, problem.content);
    const trace = trimLines(element.text);
    return {
      test,
      testFile,
      type: element.attributes.type?.trim() || null,
      message: element.attributes.message?.trim() ?? '',
      trace: withoutGoEvents(unwrapNodeFailure(trace)),
      fatal: endedGoBinary(trace),
      output: element.output.trim() ? element.output : output,
      declared: declaredIn(element.attributes) ?? declaredIn(testcase),
    };
  });
}
