import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ProjectConfig } from '../model/config.js';
import { UsageError } from '../model/errors.js';
import { count } from '../model/text.js';
import { isPack, loadPack, PACK_NAMES, type PackName } from './packs.js';
import type { RuleFile, RuleSet } from './rule.js';
import type { CompiledFile } from './source/compile-file.js';
import { showProblem } from './source/problems.js';

export type { RuleSet };

const DEFAULT_FILES = ['.github/dejafail.yml', '.github/dejafail.yaml'];
const ERRORS_SHOWN = 20;

/** The user's own files as compiled, with their problems, and the packs that were asked for. */
export interface RuleSources {
  files: CompiledFile[];
  packs: PackName[];
}

function pathOf(source: string, dir: string): string {
  const path = [resolve(dir, source), resolve(source)].find((candidate) => existsSync(candidate));
  if (path) return path;
  throw new UsageError(`rules "${source}": no such file, folder or pack. The packs are ${PACK_NAMES.join(' and ')}.`);
}

/** A path is looked for under `dir`, then under the current folder. A pack's name wins over a folder of that name. */
export async function readRuleSources(sources: readonly string[], dir: string): Promise<RuleSources> {
  const paths =
    sources.length > 0
      ? sources.filter((source) => !isPack(source)).map((source) => pathOf(source, dir))
      : DEFAULT_FILES.map((name) => resolve(dir, name)).filter((path) => existsSync(path));
  const files = paths.length > 0 ? await (await import('./source/read-files.js')).compileFiles(paths, Date.now()) : [];
  return { files, packs: [...new Set(sources.filter(isPack))] };
}

function mergeConfigs(files: readonly RuleFile[]): ProjectConfig {
  const joined = <Key extends keyof ProjectConfig>(key: Key): ProjectConfig[Key] =>
    files.flatMap(({ config }): unknown[] => config[key]) as ProjectConfig[Key];
  return {
    daemons: joined('daemons'),
    scopes: joined('scopes'),
    masks: joined('masks'),
    skipFrames: joined('skipFrames'),
    redact: joined('redact'),
  };
}

/** The user's rules first, then the packs, `infra` last. A user's rule replaces a pack's rule of the same id. */
export async function combineRules({ files, packs }: RuleSources): Promise<RuleSet> {
  const problems = files.flatMap((file) => file.problems);
  const errors = problems.filter(({ severity }) => severity === 'error').map(showProblem);
  if (errors.length > ERRORS_SHOWN)
    errors.splice(ERRORS_SHOWN, Infinity, `and ${count(errors.length - ERRORS_SHOWN, 'more error')}`);
  if (errors.length > 0) throw new UsageError(errors.join('\n'));

  const builtIn = await Promise.all([...packs.filter((name) => name !== 'infra'), 'infra' as const].map(loadPack));
  const own = files.flatMap(({ rules }) => rules);
  const shipped = builtIn.flatMap(({ rules }) => rules);
  const disabled = files.flatMap(({ disable }) => disable);
  const leftOut = new Set([...disabled, ...own.map(({ id }) => id)]);
  const strays = disabled.filter((id) => !shipped.some((rule) => rule.id === id));
  const all = [...files, ...builtIn];
  return {
    rules: [...own, ...shipped.filter(({ id }) => !leftOut.has(id))],
    config: mergeConfigs(all),
    digest: all
      .reduce((digest, file) => BigInt.asUintN(64, digest * 0x100000001b3n + BigInt(`0x${file.digest}`)), 0n)
      .toString(16)
      .padStart(16, '0'),
    warnings: [
      ...problems
        .filter(({ severity }) => severity === 'warning')
        .map((problem) => showProblem(problem).replace('warning: ', '')),
      ...strays.map((id) => `"disable" names ${id}, which is in none of the packs in use: correct it or take it out`),
    ],
  };
}

/** Loads files, folders and packs by name. With no `sources`, it loads the default file if there is one. */
export async function loadRules(sources: readonly string[], dir: string): Promise<RuleSet> {
  return combineRules(await readRuleSources(sources, dir));
}
