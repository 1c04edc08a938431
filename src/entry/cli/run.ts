import { resolve } from 'node:path';
import type { Command } from 'commander';
import { parseDuration } from '../../triage/settings.js';
import { printReport } from './console.js';
import { addTriageFlags, type TriageFlags, toTriageOptions } from './triage-flags.js';

interface RunFlags extends TriageFlags {
  timeout?: string;
  log?: string;
  corePattern?: boolean;
  installGdb?: boolean;
}

export function addRunCommand(program: Command): void {
  const run = program
    .command('run')
    .summary('run the tests with cores on, then triage them')
    .description('Run a command with cores on and its output kept, then triage the current folder.')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the test command')
    .passThroughOptions()
    .option('--timeout <duration>', 'save the stacks of every process after this long, such as 30m, and end them')
    .option('--log <file>', 'keep the output here (default: a temporary folder, if the command fails)')
    .option('--core-pattern', "point the machine's core_pattern at a known folder while the command runs (needs sudo)")
    .option('--install-gdb', 'install gdb if it is needed and missing (needs sudo)');
  addTriageFlags(run).action(async (command: string[], flags: RunFlags) => {
    const options = toTriageOptions('.', flags);
    const { runLocally } = await import('../../commands/run-locally.js');
    const report = await runLocally(command, options, {
      ...options.coreOptions,
      installGdb: flags.installGdb,
      changeCorePattern: flags.corePattern,
      timeoutMs: flags.timeout === undefined ? null : parseDuration(flags.timeout, 'timeout'),
      logFile: flags.log && resolve(flags.log),
      // With --json, standard output holds the report and nothing else.
      stdout: flags.json ? process.stderr : process.stdout,
      stderr: process.stderr,
    });
    printReport(report, flags);
  });
}
