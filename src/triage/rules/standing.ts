import type { Failure } from '../../model/failure.js';
import { type Finding, TIE } from '../../rules/match/finding.js';
import type { Rule } from '../../rules/rule.js';
import { CLOCK_SLACK_MS, isCrash, looksLikeFallout } from './fallout.js';

/** What a rule whose conditions hold does for a failure. `related` comes with why it does not explain it. */
export type Standing = { as: 'cause' | 'fallout' } | { as: 'related'; because: string };

/** Whether a rule lets its crash or log lines explain `failure`. */
export function reaches(explains: Rule['explains'], failure: Failure): boolean {
  return explains === 'any' || (explains === 'fallout' && looksLikeFallout(failure));
}

/** The log line that matched is one of those that state the failure. */
function quotes({ source, message, trace, evidence }: Failure, { proof }: Finding): boolean {
  if (source !== 'log' && source !== 'job') return false;
  return proof.some(({ where, text }) => {
    if (!evidence || !where.startsWith(`${evidence.path}:`)) return false;
    const stated = [message, ...trace.split('\n')].map((line) => line.trim());
    // The failure's own copy of the line has lost its time stamp.
    return (
      where === `${evidence.path}:${evidence.line}` || stated.some((line) => line.length > 15 && text.endsWith(line))
    );
  });
}

export function standingOf(rule: Rule, finding: Finding, failure: Failure): Standing {
  if (rule.verdict === 'ignored' && (failure.test !== null || !isCrash(failure))) {
    return { as: 'related', because: 'it ignores only a crash that failed no test' };
  }
  if (finding.tie === TIE.cause) return { as: 'cause' };
  if (failure.source === 'core') return { as: 'related', because: 'only its own crash can explain a core' };
  if (finding.tie === TIE.output || quotes(failure, finding)) return { as: 'cause' };
  if (isCrash(failure)) return { as: 'related', because: "a test's name or a log line does not explain a crash" };
  if (finding.tie === TIE.test) return { as: 'cause' };
  if (finding.crash) return { as: 'related', because: 'it matches a crash before this failure' };
  if (!reaches(rule.explains, failure)) {
    const kinds = rule.explains === 'nothing' ? 'nothing else' : 'only timeouts, lost connections and teardown errors';
    return { as: 'related', because: `it matches nothing in the failure itself, and explains ${kinds}` };
  }
  const late = failure.window && (finding.loggedAt ?? 0) > failure.window.end + CLOCK_SLACK_MS;
  if (late && rule.explains !== 'any') return { as: 'related', because: 'its lines were logged after the test ended' };
  return { as: 'fallout' };
}
