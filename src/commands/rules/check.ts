import { UsageError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { combineRules, type RuleSources, readRuleSources } from '../../rules/load.js';
import { loadPack } from '../../rules/packs.js';
import { showProblem } from '../../rules/source/problems.js';
import type { ToolOutcome } from './outcome.js';

/** A tool that looked at nothing must not say that all is well. */
export async function readNamedRules(sources: readonly string[]): Promise<RuleSources> {
  const read = await readRuleSources(sources, '.');
  if (read.files.length + read.packs.length > 0) return read;
  throw new UsageError('.github/dejafail.yml is not here. Name a rule file, folder or pack.');
}

export async function checkRules(sources: readonly string[]): Promise<ToolOutcome> {
  const read = await readNamedRules(sources);
  const problems = read.files.flatMap((file) => file.problems);
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const lines = problems.map(showProblem);
  if (errors > 0) return { lines: [...lines, `${count(errors, 'error')}: these rules cannot be used.`], exitCode: 2 };

  const ownWarnings = problems.filter(({ severity }) => severity === 'warning').length;
  const acrossFiles = (await combineRules(read)).warnings.slice(ownWarnings);
  lines.push(...acrossFiles.map((warning) => `warning: ${warning}`));
  const rules = [...read.files, ...(await Promise.all(read.packs.map(loadPack)))].flatMap((file) => file.rules);
  const found = lines.length > 0 ? count(lines.length, 'warning') : 'no problems';
  return { lines: [...lines, `${count(rules.length, 'rule')}, ${found}.`], exitCode: lines.length > 0 ? 1 : 0 };
}
