import { maskNoise } from './noise.js';

/** A test's name without its parameters, and as alike as can be whether a report or a log gave it. */
export interface TestName {
  /** The method, or the whole sentence in frameworks that describe their tests. */
  name: string;
  /** The class, or else the module; empty if unknown. */
  suite: string;
  /** Go's subtest, which may be a parameter or a test in its own right. */
  subtest: string;
  /** The text of its parameters. */
  parameters: string;
}

const MAX_NAME_LENGTH = 1000;
const LONGEST_EXTENSION = '.java'.length;
const SOURCE_EXTENSION = /\.(?:py|[cm]?[jt]sx?|rb|rs|go|cc|cpp|tcl|java|sh|t)(?=::|$| )/;
/** Most names are of this form, which the other patterns would read alike. */
const PLAIN = /^(?:\w+\.)*([A-Z]\w*)\.([a-z]\w{4,})(\[.*)?$/;
/** nextest's report gives a test its binary as a class, which no log prints with the name. */
const RUST_BINARY = /^[a-z][\w-]*::(?:bin\/)?[a-z][\w-]*\.(?=[\w:]+$)/;
const GO_TEST = /(?:^|[./ ])((?:Test|Example|Fuzz|Benchmark)(?![a-z])\w*)(?:\/(\S+))?$/;
/** `prefix/Suite/0.name/3 <eth0>`, and `Suite.name/3, where GetParam() = eth0`. */
const GTEST = /^(?:\w+\/)?(\w+)(?:\/\w+)?\.(\w+)(\/\w+)?(,? +(?:<|where |#).*)?$/;

function splitParameters(test: string): { bare: string; parameters: string } {
  const start = test.search(/(?<=[\w)>])[[({]| \[(?:\d|.*\]$)/);
  if (start > 0 && !test.slice(0, start).includes(' '))
    return { bare: test.slice(0, start), parameters: test.slice(start) };
  const parameters = test.match(/\([^()]*\)|\[[^\][]*\]/g)?.join(' ') ?? '';
  return { bare: test.replace(/\([^()]*\)|\[[^\][]*\]/g, ' ').trim(), parameters };
}

function sentence(text: string): string {
  const words =
    maskNoise(text.replace(/^\S+\.(?:test|spec)\.\w+/, ''))
      .toLowerCase()
      .match(/[a-z\u00c0-\u1fff\u3040-\uffff]+/g) ?? [];
  const half = words.slice(0, words.length / 2).join(' ');
  // jest-junit repeats the name as the class.
  return words.join(' ') === `${half} ${half}` ? half : words.join(' ');
}

/** A file that fails to load is reported as a test. An absolute path's folder may be the machine's, so it is left out. */
function fileAsTest(test: string): TestName | null {
  const extension = SOURCE_EXTENSION.exec(test.slice(-LONGEST_EXTENSION))?.[0];
  if (!extension || !test.endsWith(extension) || /\s|::/.test(test)) return null;
  const names = test.slice(0, -extension.length).split(/[/\\]/);
  const absolute = /(?:^|\.)(?:[/\\]|[A-Za-z]:)/.test(test);
  return { name: names.at(-1) ?? '', suite: absolute ? '' : (names.at(-2) ?? ''), subtest: '', parameters: '' };
}

/** The methods of a suite run as subtests of one function, and each is a test in its own right. */
function goTestName(parent: string, path: string): TestName {
  const [first = '', ...rest] = path.split('/');
  const inSuite = first !== '' && (parent === 'Test' || /^Test[A-Z_]/.test(first));
  const parameters = inSuite ? rest.join('/') : path;
  return {
    name: inSuite ? first : parent,
    suite: inSuite ? parent : '',
    subtest: maskNoise(parameters.replaceAll('/', ' ')),
    parameters,
  };
}

export function parseTestName(printed: string): TestName {
  const test = printed.slice(0, MAX_NAME_LENGTH).trim().replace(RUST_BINARY, '');
  const plain = PLAIN.exec(test);
  if (plain) return { name: plain[2] ?? '', suite: plain[1] ?? '', subtest: '', parameters: plain[3] ?? '' };
  const file = fileAsTest(test);
  if (file) return file;
  // JUnit 4 and unittest put the class after the method.
  const reversed = /^(\w+)(\[.*\])? ?\(((?:\w+\.)+[A-Z][\w$]*)(?:\.\1)?\)/.exec(test);
  if (reversed) return parseTestName(`${reversed[3]}.${reversed[1]}${reversed[2] ?? ''}`);
  const go = GO_TEST.exec(test);
  if (go && !test.includes('::') && !/^[\w.]*[A-Z]\w*\.$|^\w+\/[A-Z]\w*\.$/.test(test.slice(0, go.index + 1))) {
    return goTestName(go[1] ?? '', go[2] ?? '');
  }
  const gtest = GTEST.exec(test);
  if (gtest && !SOURCE_EXTENSION.test(test)) {
    return {
      name: gtest[2] ?? '',
      suite: gtest[1] ?? '',
      subtest: '',
      parameters: `${gtest[3] ?? ''}${gtest[4] ?? ''}`,
    };
  }
  const { bare, parameters } = splitParameters(test.replace(/^([\w.$]+) > (?=\w+(?:[([]|$))/, '$1.'));
  if (bare.includes(' ')) return { name: sentence(bare) || bare, suite: '', subtest: '', parameters };
  const parts = bare
    .replace(SOURCE_EXTENSION, '')
    .split(/::|[./\\#$+]/)
    .filter(Boolean);
  while (parts.length > 1 && /^(?:case_)?\d+(?:_|$)/.test(parts.at(-1) ?? '')) parts.pop();
  return { name: parts.at(-1) ?? bare, suite: parts.at(-2) ?? '', subtest: '', parameters };
}
