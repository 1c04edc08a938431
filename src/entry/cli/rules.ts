import type { Command } from 'commander';
import type { ToolOutcome } from '../../commands/rules/outcome.js';
import { inertText } from '../../render/inert-text.js';
import { addBacktestCommand } from './backtest.js';
import { collect } from './flag-values.js';
import { addTriageFlags, type TriageFlags, toTriageOptions } from './triage-flags.js';

const FAILURE_HELP = "a part of the failure's test name, message, file or fingerprint";
/** Flags of `triage` that do not bear on what rules match. */
const UNUSED_FLAGS = ['--json', '--issues', '--fail-on', '--no-retry-waives'];

function print({ lines, exitCode }: ToolOutcome): void {
  process.stdout.write(`${inertText(lines.join('\n'))}\n`);
  process.exitCode = exitCode;
}

function takingRules(command: Command, run: (sources: string[]) => Promise<ToolOutcome>): void {
  command
    .argument('[rules...]', 'files, folders or packs (default: .github/dejafail.yml)')
    .option('--rules <file|dir|pack>', 'the same, as triage takes it (repeats)', collect)
    .action(async (sources: string[], flags: { rules?: string[] }) =>
      print(await run([...sources, ...(flags.rules ?? [])])),
    );
}

function takingEvidence(command: Command): Command {
  addTriageFlags(command.argument('[dir]', 'where the evidence is', '.'));
  for (const option of command.options) option.hideHelp(UNUSED_FLAGS.includes(option.long ?? ''));
  return command;
}

export function addRulesCommands(program: Command): void {
  const rules = program.command('rules').description('check, test, explain and suggest known-issue rules');

  takingRules(
    rules.command('check').description('find mistakes in rules; exits 1 on a warning, 2 on an error'),
    async (sources) => (await import('../../commands/rules/check.js')).checkRules(sources),
  );
  takingRules(rules.command('test').description('run the examples written beside rules'), async (sources) =>
    (await import('../../commands/rules/test.js')).testRules(sources),
  );

  const explain = rules
    .command('explain')
    .description('show which conditions of a rule hold for a failure')
    .option('--rule <id>', 'default: the rule that matched, or the nearest ones')
    .option('--failure <text>', FAILURE_HELP);
  takingEvidence(explain).action(async (dir: string, flags: TriageFlags & { rule?: string; failure?: string }) => {
    const { explainRules } = await import('../../commands/rules/explain.js');
    print(await explainRules(toTriageOptions(dir, flags), flags));
  });

  const suggest = rules
    .command('suggest')
    .description('print a rule for each cause that no rule explains')
    .option('--failure <text>', FAILURE_HELP);
  takingEvidence(suggest).action(async (dir: string, flags: TriageFlags & { failure?: string }) => {
    const { suggestRules } = await import('../../commands/rules/suggest.js');
    print(await suggestRules(toTriageOptions(dir, flags), flags.failure));
  });

  addBacktestCommand(rules);
}
