import type { Command } from 'commander';
import { parseFailOn } from '../../triage/fail-on.js';
import type { TriageOptions } from '../../triage/options.js';
import { parseFacts, parseOutcome, parseSince, parseVersions } from '../../triage/settings.js';
import { consoleLogger } from './console.js';
import { addCoreFlags, type CoreFlags, toCoreOptions } from './core-flags.js';
import { collect } from './flag-values.js';

export interface TriageFlags extends CoreFlags {
  junit?: string[];
  logs?: string[];
  cores?: string[];
  backtraces?: string[];
  binaries?: string[];
  rules?: string[];
  issues?: string;
  testedVersion?: string[];
  versionCommand?: string;
  fact?: string[];
  outcome?: string;
  repeatsAreRetries?: boolean;
  retryWaives?: boolean;
  failOn?: string;
  since?: string;
  redact?: string[];
  json?: boolean;
}

export function addTriageFlags(command: Command): Command {
  command
    .option('--junit <glob>', 'JUnit reports, instead of those found (repeats, like every glob)', collect)
    .option('--logs <glob>', 'logs, instead of those found', collect)
    .option('--cores <glob>', 'core files, instead of those found', collect)
    .option('--backtraces <glob>', 'saved gdb output, instead of what is found', collect)
    .option('--binaries <glob>', 'executables, libraries and debug files for the cores', collect)
    .option('--rules <file|dir|pack>', 'known-issue rules (repeats; default: .github/dejafail.yml)', collect)
    .option('--issues <file>', 'the output of `gh issue list --json number,title,body,state,labels,comments,url`')
    .option('--tested-version <[component=]version>', 'the version under test (repeats)', collect)
    .option('--version-command <command>', "prints the version of a crashed binary's installation")
    .option('--fact <key=value>', 'a fact that rules can match (repeats)', collect)
    .option('--outcome <success|failure>', 'how the test step ended')
    .option('--repeats-are-retries', 'take repeated testcases in one report as attempts of one test')
    .option('--no-retry-waives', 'do not waive a test for passing on retry')
    .option('--fail-on <verdicts|none>', 'the verdicts that block, separated by commas')
    .option('--since <time|duration>', 'leave out found files from before this: 2026-03-01T10:00:00Z, or 30m ago')
    .option('--redact <regex>', 'more text to keep out of the report (repeats)', collect)
    .option('--json', 'print the report as JSON, and nothing else');
  return addCoreFlags(command);
}

export function toTriageOptions(dir: string, flags: TriageFlags): TriageOptions {
  return {
    dir,
    junit: flags.junit,
    logs: flags.logs,
    cores: flags.cores,
    backtraces: flags.backtraces,
    binaries: flags.binaries,
    rules: flags.rules,
    issues: flags.issues,
    versionCommand: flags.versionCommand,
    redact: flags.redact,
    versions: parseVersions(flags.testedVersion ?? []),
    facts: parseFacts(flags.fact ?? []),
    outcome: parseOutcome(flags.outcome ?? ''),
    repeatsAreRetries: flags.repeatsAreRetries,
    retryWaives: flags.retryWaives,
    failOn: parseFailOn(flags.failOn ?? ''),
    since: flags.since ? parseSince(flags.since) : undefined,
    coreOptions: toCoreOptions(flags),
    log: consoleLogger(),
  };
}
