import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf } from '../../model/errors.js';
import { type Path, Place, type Problem } from './problems.js';

const ADVICE: Readonly<Record<string, string>> = {
  BAD_DQ_ESCAPE: 'write a regular expression in single quotes',
  BLOCK_AS_IMPLICIT_KEY: 'put text that holds ": " in quotes, and indent keys of one level alike',
  BAD_SCALAR_START: 'put the text in quotes',
  UNEXPECTED_TOKEN: 'put text that begins with "[" or "{" in quotes, and check the indentation',
  DUPLICATE_KEY: 'to require both values, make them one list or put them under "all"',
  TAB_AS_INDENT: 'indent with spaces',
  TAG_RESOLVE_FAILED: 'put text that begins with "!" in quotes',
};
/** Aliases may repeat parts of a file, but not blow it up. */
const ALIASES = 1000;

/** Undoes what pasting from a web page or a DOS editor adds, without moving any line or column. "\u00a0" stays. */
function tidy(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the end-of-file mark is what it finds
  return text.replaceAll('\u00a0', ' ').replace(/\x1a\n?$/, '');
}

/** The place of the value at `path` or, for a block, of its key; else that of the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(step)] : undefined;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

export interface YamlFile {
  /** Undefined if the YAML is broken. Numbers are strings, as they were written. */
  data: unknown;
  top: Place;
  locate(path: Path): { line: number; column: number };
}

/** Whatever is wrong, now or as reported later through `top`, is added to `problems`. */
export function readYaml(source: string, file: string, problems: Problem[]): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(tidy(source), { lineCounter, merge: true, prettyErrors: false });
  const position = (offset: number): { line: number; column: number } => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const reportAt = (severity: Problem['severity'], offset: number, message: string): void => {
    problems.push({ severity, file, ...position(offset), message });
  };
  const result: YamlFile = {
    data: undefined,
    top: new Place((severity, path, message) => reportAt(severity, offsetOf(document, path), message)),
    locate: (path) => position(offsetOf(document, path)),
  };

  // One slip in YAML sets off many errors, of which the first is the real one.
  const [slip] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (slip) {
    const message =
      slip.code === 'MULTIPLE_DOCS'
        ? 'a second YAML document begins here: take out the "---" and keep one "rules" list'
        : `not valid YAML: ${slip.message}; ${ADVICE[slip.code] ?? 'check the quotes and indentation here'}`;
    reportAt('error', slip.pos[0], message);
    return result;
  }

  const before = problems.length;
  const anchors = new Set<string | undefined>();
  visit(document, (key, node) => {
    if (isNode(node)) anchors.add(node.anchor);
    const offset = (isNode(node) && node.range?.[0]) || 0;
    if (isAlias(node) && !anchors.has(node.source)) {
      reportAt('error', offset, `YAML takes *${node.source} for an alias: put a name that begins with "*" in quotes`);
    }
    if (!isScalar(node)) return;
    if (typeof node.value === 'number') node.value = node.source;
    if (key === 'key' || node.type !== 'PLAIN') return;
    if (/^[“‘„].*[”’“]$/s.test(String(node.value))) {
      reportAt('error', offset, 'curly quotes would be part of the text: use straight ones');
    } else if (node.value !== null && /^\d/.test(node.comment ?? '')) {
      reportAt('warning', offset, `YAML takes "#${node.comment}" for a comment: put the whole text in quotes`);
    }
  });
  if (problems.slice(before).some(({ severity }) => severity === 'error')) return result;
  try {
    result.data = document.toJS({ maxAliasCount: ALIASES }) ?? {};
    JSON.stringify(result.data);
  } catch (error) {
    result.data = undefined;
    reportAt('error', 0, `its aliases cannot be expanded (${messageOf(error).split('\n')[0]}): write the parts out`);
  }
  return result;
}
