import type { Command } from 'commander';
import type { CoreOptions } from '../../evidence/cores/options.js';
import { UsageError } from '../../model/errors.js';
import { parseDuration } from '../../triage/settings.js';

export interface CoreFlags {
  systemCores?: boolean;
  sudo?: boolean;
  debuginfod?: boolean;
  deleteCores?: boolean;
  coreBudget?: string;
}

export function addCoreFlags(command: Command): Command {
  return command
    .option('--system-cores', 'also read the cores that this machine has stored since --since')
    .option('--sudo', "use sudo to read root's cores and to attach to hung processes")
    .option('--debuginfod', 'let gdb download symbols from DEBUGINFOD_URLS')
    .option('--delete-cores', 'delete each core once it is read')
    .option('--core-budget <duration>', 'how long all cores together may take (default: 10m)');
}

/** Undefined without any of the flags, so that a plain run loads nothing for cores. */
export function toCoreOptions(flags: CoreFlags & { since?: string }): CoreOptions | undefined {
  const { systemCores: system, sudo, debuginfod, deleteCores, coreBudget } = flags;
  if (system && !flags.since)
    throw new UsageError('system-cores: older cores would count too. Add --since, such as --since 30m.');
  const budgetMs = coreBudget === undefined ? undefined : parseDuration(coreBudget, 'core-budget');
  return system || sudo || debuginfod || deleteCores || budgetMs
    ? { system, sudo, debuginfod, deleteCores, budgetMs }
    : undefined;
}
