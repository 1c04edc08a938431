import type { Command } from 'commander';
import { triage } from '../../triage/triage.js';
import { printReport } from './console.js';
import { addTriageFlags, type TriageFlags, toTriageOptions } from './triage-flags.js';

export function addTriageCommand(program: Command): void {
  const command = program
    .command('triage')
    .summary('say whether the failures in a folder are new')
    .description('Find the JUnit reports, logs and cores under a folder, and give each failure a verdict.')
    .argument('[dir]', 'where to look; globs are relative to it', '.');
  addTriageFlags(command).action(async (dir: string, flags: TriageFlags) => {
    printReport(await triage(toTriageOptions(dir, flags)), flags);
  });
}
