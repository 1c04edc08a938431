import type { Command } from 'commander';
import { consoleLogger } from './console.js';
import { collect } from './flag-values.js';
import { storeOption } from './history-flags.js';

export function addBacktestCommand(rules: Command): void {
  rules
    .command('backtest')
    .description('show what each rule would have matched in the history')
    .argument('[rules...]', 'the same as --rules')
    .option('--rules <file|dir|pack>', 'the rules to try (default: .github/dejafail.yml); repeats', collect)
    .option('--rule <id>', 'show only this rule; repeats', collect)
    .addOption(storeOption())
    .option('--json', 'print JSON')
    .action(async (named: string[], flags: { store: string; rules?: string[]; rule?: string[]; json?: boolean }) => {
      const { backtestCommand } = await import('../../commands/rules/backtest.js');
      const { store, rules: sources = [], rule: only = [], json = false } = flags;
      process.stdout.write(
        await backtestCommand({ store, rules: [...named, ...sources], only, json, log: consoleLogger() }),
      );
    });
}
