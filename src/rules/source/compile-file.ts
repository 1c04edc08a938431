import { EMPTY_CONFIG, type ProjectConfig } from '../../model/config.js';
import { shortHash } from '../../model/hash.js';
import type { Rule, RuleFile } from '../rule.js';
import { backtracksWithoutBound } from './backtracking.js';
import { parseRegex, type Surroundings } from './compile-pattern.js';
import { checkBreadth, compileRule } from './compile-rule.js';
import { type Example, RULE_FORMAT, ruleFileSchema, type WrittenFile } from './file-schema.js';
import type { Place, Problem } from './problems.js';
import { readYaml, type YamlFile } from './read-yaml.js';
import { reportIssues } from './schema-problems.js';

const NESTING_LIMIT = 60;

/** One of the examples written beside a rule. */
export interface RuleExample {
  rule: string;
  hit: boolean;
  /** `file:line`. */
  where: string;
  example: Example;
}

export interface CompiledFile extends RuleFile {
  examples: RuleExample[];
  /** In the order of the file. With an error among them, the rest is not fit for use. */
  problems: Problem[];
}

function depthOf(value: unknown, limit: number): number {
  if (typeof value !== 'object' || value === null || limit < 0) return 0;
  return 1 + Object.values(value).reduce((deepest, inner) => Math.max(deepest, depthOf(inner, limit - 1)), 0);
}

function validate({ data, top }: YamlFile): WrittenFile | null {
  if (data === undefined) return null;
  const { version = RULE_FORMAT } = data as { version?: unknown };
  if (Array.isArray(data)) top.error('the file is a bare list: put "rules:" on a line above it');
  else if (depthOf(data, NESTING_LIMIT) > NESTING_LIMIT)
    top.error(`it nests over ${NESTING_LIMIT} levels deep: flatten it`);
  else if (Number(version) !== Number(RULE_FORMAT)) {
    const cause = `this release reads rule files of version ${RULE_FORMAT}, not ${JSON.stringify(version)}`;
    top.at('version').error(`${cause}: upgrade Dejafail, or correct the version`);
  } else {
    const result = ruleFileSchema.safeParse(data);
    if (result.success) return result.data;
    reportIssues(result.error.issues, data, top);
  }
  return null;
}

function compileConfig(written: WrittenFile, top: Place, around: Surroundings): ProjectConfig {
  const regexes = (key: 'masks' | 'skip-frames' | 'redact'): string[] =>
    top.at(key).each(written[key], (source, place) => {
      if (parseRegex(source, false, place, around) && new RegExp(source).test('')) {
        place.error(`/${source}/ matches everywhere, even in empty text: make it require something`);
      }
      return source;
    });
  const { daemons = [], scopes = [] } = written;
  return { daemons, scopes, masks: regexes('masks'), skipFrames: regexes('skip-frames'), redact: regexes('redact') };
}

async function checkLoops({ loops }: Surroundings): Promise<void> {
  for (const { loop, ignoreCase, place } of loops.splice(0)) {
    if (!(await backtracksWithoutBound(loop, ignoreCase))) continue;
    place.error(
      `${loop} can backtrack without bound: rewrite it so that a text fits the repeated part in only one way`,
    );
  }
}

/** Turns the text of a rule file into rules. `ids` holds the place of each id seen so far, in this file or others. */
export async function compileFile(
  text: string,
  file: string,
  { now, ids = new Map() }: { now: number; ids?: Map<string, string> },
): Promise<CompiledFile> {
  const problems: Problem[] = [];
  const yaml = readYaml(text, file, problems);
  const written = validate(yaml);
  const around: Surroundings = { captured: new Map(), loops: [] };
  const config = written ? compileConfig(written, yaml.top, around) : EMPTY_CONFIG;
  await checkLoops(around);
  const rules: Rule[] = [];
  const examples: RuleExample[] = [];

  for (const [index, source] of (written?.rules ?? []).entries()) {
    const place = yaml.top.at('rules', index);
    const whereIs = (...path: (string | number)[]): string => `${file}:${yaml.locate(['rules', index, ...path]).line}`;
    const earlier = ids.get(source.id);
    if (earlier) place.at('id').error(`duplicate id "${source.id}", first used at ${earlier}: rename one`);
    else ids.set(source.id, whereIs('id'));

    const before = problems.length;
    const rule = await compileRule(source, place, around, now);
    await checkLoops(around);
    if (problems.slice(before).every(({ severity }) => severity !== 'error')) checkBreadth(rule, place.at('match'));
    rules.push(rule);
    for (const kind of ['hits', 'misses'] as const) {
      for (const [position, example] of (source.examples?.[kind] ?? []).entries()) {
        examples.push({ rule: rule.id, hit: kind === 'hits', where: whereIs('examples', kind, position), example });
      }
    }
  }

  const content = { rules, config, disable: written?.disable ?? [] };
  problems.sort((a, b) => a.line - b.line || a.column - b.column);
  return { ...content, digest: shortHash(JSON.stringify(content)), examples, problems };
}
