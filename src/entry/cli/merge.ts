import type { Command } from 'commander';
import { applyFailOn, parseFailOn } from '../../triage/fail-on.js';
import { printReport } from './console.js';

export function addMergeCommand(program: Command): void {
  program
    .command('merge')
    .description('merge the reports of several jobs, taking the latest attempt of each')
    .argument('<report...>', 'files that `dejafail triage --json` wrote')
    .option('--fail-on <verdicts>', 'the verdicts that block, or "none" (default: as each report says)')
    .option('--json', 'print the merged report as JSON')
    .action(async (paths: string[], flags: { failOn?: string; json?: boolean }) => {
      const failOn = parseFailOn(flags.failOn ?? '');
      const { mergeFiles } = await import('../../commands/merge.js');
      printReport(applyFailOn(await mergeFiles(paths), failOn), flags);
    });
}
