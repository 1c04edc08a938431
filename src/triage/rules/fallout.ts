import type { ProjectConfig } from '../../model/config.js';
import type { Crash } from '../../model/crash.js';
import type { Failure } from '../../model/failure.js';
import { baseName } from '../../model/text.js';
import { textOf } from '../../rules/match/match-failure.js';
import { isPath } from '../../rules/names.js';

/** Reports round their times down to the second. */
export const CLOCK_SLACK_MS = 1000;

// The bare word is not enough: an assertion about a setting called `timeout` is a failure of its own.
const TIMEOUT = new RegExp(
  [
    "timed[ _-]?out\\b|Timeout(?:Error|Exception|Expired)(?![\\w'])|\\wTimeout: |deadline[ _]?exceeded|not responding",
    '(?:^|: |\\(|\\*)timeout(?:[.!]?$|\\)|: )',
    '\\btimeout (?:after|exceeded|expired|waiting|connecting|reading|talking|while|reached|occurred|error|of \\d|[>(])',
    '(?:exceeded|i/o|read|connect|connection|handshake|gateway|due to) timeout\\b(?! [=!]=)',
  ].join('|'),
  'im',
);
const LOST_CONNECTION = new RegExp(
  [
    'connection (?:to (?:the )?\\S{1,100} )?(?:was |has been )?(?:refused|reset|closed|aborted|lost|terminated|failure)',
    'Connect(?:ion)?(?:Refused|Reset|Aborted|Closed)?(?:Error|Exception)',
    'ECONN(?:REFUSED|RESET|ABORTED)|\\bEPIPE\\b|broken ?pipe|socket hang up|Remote ?Disconnected',
    'lost (?:the )?connection|closed (?:the )?connection|server has gone away|(?:server|peer) disconnected|socket (?:is |was )?closed|endpoint is not connected',
    "(?:unable to|could not|couldn't|cannot|can't|failed to) (?:connect|contact)",
  ].join('|'),
  'i',
);
const TEARDOWN =
  /\b(?:on|at|in|during) tear[ -]?down|\btear[ -]?down(?:\(\))? (?:failed|error)|\bafter\W{0,2}(?:all|each)\W{0,3}hook/i;

/** Whether a failure is of the kinds that a dead or frozen process leaves behind. */
export function looksLikeFallout(failure: Failure): boolean {
  const { test, frames } = failure;
  if (isCrash(failure)) return false;
  const text = textOf(failure, 'error');
  if (TIMEOUT.test(text) || LOST_CONNECTION.test(text) || TEARDOWN.test(text)) return true;
  // A test that is merely about teardown has the word in its name too, so only a hook's own name counts.
  if (/"after (?:all|each)" hook|[.:]tearDown(?:Class|Module)?$/.test(test ?? '')) return true;
  return frames.some((frame) =>
    /(?:^|[.:])tear_?down(?:_?(?:class|module|method|function))?$/i.test(frame.function ?? ''),
  );
}

/** A crash that is a cause of its own, and so never the fallout of another. */
export function isCrash(failure: Failure): boolean {
  return failure.source === 'core' || (failure.crash?.threads.some(({ frames }) => frames.length > 0) ?? false);
}

function isDaemon({ binary }: Crash, { daemons }: ProjectConfig): boolean {
  if (binary === null) return false;
  return /(?:^|[/\\])sbin[/\\][^/\\]+$/.test(binary) || daemons.some((name) => isPath(name, binary));
}

/**
 * Whether `failure` can follow from the crash in `crashed`: a daemon's since its test file began, a client's during
 * its test. `assumed` when the times are not there to tell.
 */
export function relationOf(
  crashed: Failure,
  failure: Failure,
  { config, duringTest }: { config: ProjectConfig; duringTest: boolean },
): 'timed' | 'assumed' | null {
  const { crash } = crashed;
  if (!crash || crashed.unreadable) return null;
  const lasting = !duringTest && isDaemon(crash, config);
  if (crashed.test !== null && crashed.test === failure.test) return 'timed';
  if (crashed.test !== null && !lasting) return null;
  // A crash that a test reported happened at some time in that test.
  const time = crash.time ?? crashed.window?.start ?? null;
  if (time === null || !failure.window) return 'assumed';
  const { start, end, fileStart } = failure.window;
  return time >= (lasting ? fileStart : start) && time <= end + CLOCK_SLACK_MS ? 'timed' : null;
}

/** Such as `the crash of slurmd`. */
export function nameOfCrash({ crash }: Failure): string {
  return `the ${crash?.hang ? 'hang' : 'crash'}${crash?.binary ? ` of ${baseName(crash.binary)}` : ''}`;
}
