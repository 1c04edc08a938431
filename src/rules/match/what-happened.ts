/** An error is stated in the head of a long line. */
export const LINE_CHARS = 2000;

function anyOf(flags: string, ...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}

/** pytest's arguments and locals, the sides of a diff, headings, comments, and source quoted by a compiler or `set -x`. */
const QUOTATION =
  /^(?:E\s+)?(?:\w+ += |[-+?] |[-=_]{3} |_{4}|# |\/\/ |\d+ +\||Expected\b[\w ]{0,20}:|Regex(?: pattern)?:|right: |Right contains )/;
/** How pytest shows what a child printed, when a test asserts on its exit code. */
const CHILD_RESULT = /^(?:E\s+)?\+ +where -?\d+ = CompletedProcess\(/;

const WARNING = anyOf(
  'i',
  // Not inside a path or a name, such as target/debug/ or six.dist-info.
  /(?<![\w/\\.-])(?:warn(?:ing)?|(?<!after )retrying|will retry|ignor(?:ed|ing)|continuing|falling back)(?![\w/\\-]|\.\w)/,
  /\wWarning:|^W: |^(?:debug|info)[: ]|\[(?:debug|info)\]|level=(?:debug|info)/,
);
const QUIET_LEVEL = /(?<![\w/\\.-])(?:DEBUG|INFO)(?![\w/\\-]|\.\w)/;

/** These lines only name what is missing. */
const MISSING = /['"] (?:not found in|does not match|!=) |\w not raised\b/;

/** The next line is what an assertion wanted, or its source. */
const ANNOUNCES_WANTED =
  /^(?:to (?:contain|be|match|start|end|have)|Expecting message to|expected)[\w ]{0,60}:$|a falsy value:$/;
/** From here on an assertion quotes what it wanted, up to `ACTUAL`. */
const WANTED = anyOf(
  'i',
  /\bassert (?:not )?b?['"]|\bRegex pattern\b|\bregular expression \/|\bDID NOT RAISE\b/,
  /(?<=['"\])}]) ===? /,
  /\bexpected:? ?[<[]|\b(?:want(?:ed)?|expected)(?::? (?:error )?['"`]|: )/,
  /\bexpect(?:ed|ing)\b.{0,200}?\bto (?:throw|raise|contain|include|match|equal|be)\b/,
);
const ACTUAL = /(?:\bbut (?:was|got)|[,;] got)\b.*/i;
/** "should report ENOSPC" did not happen, but what follows "should save: " did. */
const WANTED_CLAUSE = /\b(?:should|want(?:ed)?|expect(?:ed|ing))\b(?:(?! but | got )[^:,;])*/gi;

function withoutWanted(line: string): string {
  const wanted = line.search(WANTED);
  return (wanted < 0 ? line : `${line.slice(0, wanted)}${ACTUAL.exec(line)?.[0] ?? ''}`).replace(WANTED_CLAUSE, '');
}

function stated(line: string): string {
  if (CHILD_RESULT.test(line)) return line;
  return [QUOTATION, WARNING, QUIET_LEVEL, MISSING].some((pattern) => pattern.test(line)) ? '' : withoutWanted(line);
}

/** What `lines` say did happen, each once: no quoted source, no warnings, and nothing that an assertion only wanted. */
export function whatHappened(lines: readonly string[]): string[] {
  const heads = lines.map((line) => line.slice(0, LINE_CHARS).trim()).filter(Boolean);
  const wanted = new Set(heads.filter((_, index) => ANNOUNCES_WANTED.test(heads[index - 1] ?? '')));
  return [...new Set(heads)].flatMap((line) => (!wanted.has(line) && stated(line)) || []);
}
