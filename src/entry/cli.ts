#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../model/errors.js';
import { VERSION } from '../model/version.js';
import { createRedactor } from '../redact/redactor.js';
import { inertText } from '../render/inert-text.js';

const COMMANDS = new Map<string | undefined, () => Promise<(program: Command) => void>>([
  ['triage', async () => (await import('./cli/triage.js')).addTriageCommand],
  ['run', async () => (await import('./cli/run.js')).addRunCommand],
  ['merge', async () => (await import('./cli/merge.js')).addMergeCommand],
  ['rules', async () => (await import('./cli/rules.js')).addRulesCommands],
  ['history', async () => (await import('./cli/history.js')).addHistoryCommands],
]);

function exitCodeFor(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  process.stderr.write(`dejafail: ${inertText(createRedactor()(messageOf(error)))}\n`);
  return error instanceof UsageError ? 2 : 1;
}

// `dejafail triage | head` closes the pipe early; the exit code should still be the verdict's.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') process.exitCode = exitCodeFor(new Error(`cannot write the output: ${error.message}`));
});
// With nowhere left to complain, `run` must still see its command out and restore the machine.
process.stderr.on('error', () => {});

try {
  const program = new Command('dejafail')
    .description('Tells a red CI job whether its failure is new.')
    .version(VERSION)
    .addHelpText('after', '\nExit code 0: nothing blocks; 1: something does; 2: bad usage or rules.')
    .enablePositionalOptions()
    .exitOverride();
  // One command does not pay for loading the rest.
  const named = COMMANDS.get(process.argv[2]);
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program);
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
