import type { Command } from 'commander';
import type { SyncFlags } from '../../commands/history/sync.js';
import type { Pattern } from '../../history/flakiness/evidence.js';
import { count } from '../../model/text.js';
import { consoleLogger } from './console.js';
import { positiveInteger, someOf } from './flag-values.js';
import { addListingFlags, type ListingFlags, parseMoment, storeOption, toListing } from './history-flags.js';

const PATTERNS: readonly Pattern[] = ['steady', 'host', 'flaky', 'fixed', 'branch', 'unclear'];

export function addHistoryCommands(program: Command): void {
  const history = program.command('history').description('keep past reports, search them, and find the flaky causes');

  history
    .command('sync')
    .description('download the reports that runs have uploaded')
    .addOption(storeOption())
    .option('--github <owner/name>', 'a repository on GitHub; the token is in GH_TOKEN or GITHUB_TOKEN')
    .option('--api-url <url>', 'for GitHub Enterprise Server: https://HOST/api/v3')
    .option('--azure <url>', 'https://dev.azure.com/ORGANISATION/PROJECT; the token is in SYSTEM_ACCESSTOKEN')
    .option('--repository <id>', "with --azure: only builds of this repository (its id, or GitHub's owner/name)")
    .option('--default-branch <name>', 'default: as the service says')
    .option('--since <date>', 'leave older artifacts: 2026-03-01, 30d')
    .option('--max-reports <number>', 'stop after this many downloads', positiveInteger)
    .option('--full', 'list every artifact, not only those since the last complete sync')
    .action(async (flags: Omit<SyncFlags, 'since' | 'log'> & { since?: string }) => {
      const { syncCommand } = await import('../../commands/history/sync.js');
      const finished = await syncCommand({
        ...flags,
        since: parseMoment(flags.since, '--since'),
        log: consoleLogger(),
      });
      process.exitCode = finished ? 0 : 1;
    });

  history
    .command('add')
    .description('add report files')
    .argument('<report...>', 'what `triage --json` or `merge` wrote, or a folder of such files')
    .addOption(storeOption())
    .option('--default-branch <name>', 'default: as each report says, or else main and master')
    .action(async (paths: string[], flags: { store: string; defaultBranch?: string }) => {
      const { addReports } = await import('../../commands/history/add.js');
      const log = consoleLogger();
      const { added, alreadyThere, refused } = addReports(paths, { ...flags, log });
      const rest = [alreadyThere && `; it already had ${alreadyThere}`, refused && `; ${refused} could not be read`];
      log.info(`Added ${count(added, 'report')} to ${flags.store}${rest.filter(Boolean).join('')}.`);
      process.exitCode = refused ? 2 : 0;
    });

  addListingFlags(history.command('search'))
    .description('find past failures by their message, stack, test or log lines')
    .argument('[text...]', 'words that must all occur, whole or inside an identifier')
    .action(async (words: string[], flags: ListingFlags) => {
      const { searchCommand } = await import('../../commands/history/search.js');
      process.stdout.write(searchCommand(words.join(' '), toListing(flags)));
    });

  addListingFlags(history.command('causes'))
    .description('list causes by the runs they broke, with the evidence on each')
    .option('--pattern <pattern>', `only this pattern (${PATTERNS.join(', ')}); repeats`, someOf(PATTERNS))
    .action(async (flags: ListingFlags & { pattern?: Pattern[] }) => {
      const { causesCommand } = await import('../../commands/history/causes.js');
      process.stdout.write(causesCommand(flags.pattern ?? [], toListing(flags)));
    });

  history
    .command('dashboard')
    .description('write the history as one HTML file')
    .addOption(storeOption())
    .option('--out <file>', 'where to write it', 'dashboard.html')
    .option('--title <text>', "default: the repository's name, from the links to its runs")
    .action(async (flags: { store: string; out: string; title?: string }) => {
      const { dashboardCommand } = await import('../../commands/history/dashboard.js');
      dashboardCommand({ ...flags, log: consoleLogger() });
    });
}
