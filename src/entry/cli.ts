#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../model/errors.js';
import { VERSION } from '../model/version.js';
import { createRedactor } from '../redact/redactor.js';
import { inertText } from '../render/inert-text.js';
import { addTriageCommand } from './cli/triage.js';

async function addOtherCommands(program: Command): Promise<void> {
  (await import('./cli/run.js')).addRunCommand(program);
  (await import('./cli/merge.js')).addMergeCommand(program);
  (await import('./cli/rules.js')).addRulesCommands(program);
  (await import('./cli/history.js')).addHistoryCommands(program);
}

function exitCodeFor(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  process.stderr.write(`dejafail: ${inertText(createRedactor()(messageOf(error)))}\n`);
  return error instanceof UsageError ? 2 : 1;
}

// `dejafail triage | head` closes the pipe early; the exit code should still be the verdict's.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  const program = new Command('dejafail')
    .description('Tells a red CI job whether its failure is new.')
    .version(VERSION)
    .addHelpText('after', '\nExit code 0: nothing blocks; 1: something does; 2: bad usage or rules.')
    .enablePositionalOptions()
    .exitOverride();
  addTriageCommand(program);
  // The usual command does not pay for loading the rest.
  if (process.argv[2] !== 'triage') await addOtherCommands(program);
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
