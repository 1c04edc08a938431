import { type Command, Option } from 'commander';
import type { Listing } from '../../commands/history/search.js';
import { UsageError } from '../../model/errors.js';
import { DAY_MS } from '../../model/time.js';
import { VERDICTS, type Verdict } from '../../model/verdict.js';
import { parseSince } from '../../triage/settings.js';
import { consoleLogger } from './console.js';
import { collect, positiveInteger, someOf } from './flag-values.js';

const DEFAULT_STORE = '.dejafail/history';
const DEFAULT_LIMIT = 20;
const LAST_MOMENT_OF_DAY = DAY_MS - 1;

export interface ListingFlags {
  store: string;
  branch?: string[];
  job?: string[];
  verdict?: Verdict[];
  since?: string;
  until?: string;
  limit?: number;
  json?: boolean;
}

export function storeOption(): Option {
  return new Option('--store <dir>', 'the folder that holds the history').env('DEJAFAIL_STORE').default(DEFAULT_STORE);
}

/** A day or time in UTC, or a duration before now. For `--until`, a day counts to its end. */
export function parseMoment(text: string | undefined, flag: '--since' | '--until'): number | undefined {
  if (text === undefined) return undefined;
  const isDay = /^\d{4}-\d\d-\d\d$/.test(text);
  const lacksZone = /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text);
  try {
    return parseSince(lacksZone ? `${text}Z` : text) + (isDay && flag === '--until' ? LAST_MOMENT_OF_DAY : 0);
  } catch {
    throw new UsageError(`${flag}: "${text}" is not a date. Write one like 2026-03-01, or a time ago such as 30d.`);
  }
}

export function addListingFlags(command: Command): Command {
  return command
    .addOption(storeOption())
    .option('--branch <name>', 'only this branch; * stands for anything; repeats', collect)
    .option('--job <name>', 'only this job or its matrix legs; * stands for anything; repeats', collect)
    .option('--verdict <verdict>', `only this verdict (${VERDICTS.join(', ')}); repeats`, someOf(VERDICTS))
    .option('--since <date>', 'from this day or time in UTC, or this long ago: 2026-03-01, 30d')
    .option('--until <date>', 'up to and including this day or time')
    .option(
      '--limit <number>',
      `the most causes to print (default: ${DEFAULT_LIMIT}; with --json, all)`,
      positiveInteger,
    )
    .option('--json', 'print JSON');
}

export function toListing({ store, branch, job, verdict, since, until, limit, json = false }: ListingFlags): Listing {
  return {
    store,
    filter: {
      branches: branch,
      jobs: job,
      verdicts: verdict,
      since: parseMoment(since, '--since'),
      until: parseMoment(until, '--until'),
    },
    limit: limit ?? (json ? Number.POSITIVE_INFINITY : DEFAULT_LIMIT),
    json,
    log: consoleLogger(),
  };
}
