import { shortHash } from '../../model/hash.js';
import { conditionsIn, type Fix, hasExpired, type Rule } from '../rule.js';
import { isCommit, normaliseRange, parseVersion } from '../versions.js';
import { TELLS, tells } from './breadth.js';
import { compileCondition, FINGERPRINT } from './compile-condition.js';
import type { Surroundings } from './compile-pattern.js';
import type { WrittenRule } from './file-schema.js';
import { parseIssueRef } from './issue-ref.js';
import type { Place } from './problems.js';

async function compileFix(written: WrittenRule, place: Place): Promise<Fix | undefined> {
  const { 'fixed-in': fixedIn, affected, 'version-of': component } = written;
  if (fixedIn === undefined && affected === undefined) {
    if (component) place.at('version-of').error('"version-of" needs a "fixed-in" or "affected" beside it');
    return undefined;
  }
  const fix: Fix = { releases: [], commits: [], ...(component && { component }) };
  if (component && !/^\w[\w.+-]*$/.test(component)) {
    place.at('version-of').error(`"${component}" is no component: write a binary's file name, without folders`);
  }
  place.at('fixed-in').each(fixedIn, (label, at) => {
    const version = /[\s,]/.test(label) ? null : parseVersion(label);
    if (isCommit(label)) fix.commits.push(label.toLowerCase());
    else if (version && !version.pastRelease) fix.releases.push({ version: version.release, label });
    else at.error(`"${label}" is no release or commit: write one like 2.4.1 or 3f9c0a1, or several as [2.3.7, 2.4.1]`);
  });
  if (affected !== undefined) {
    const { default: validRange } = await import('semver/ranges/valid.js');
    fix.affected = { range: normaliseRange(affected), label: affected };
    if (!validRange(fix.affected.range))
      place.at('affected').error(`"${affected}" is no range: write one like '>=2.1 <2.4'`);
  }
  return fix;
}

function verdictOf(written: WrittenRule, place: Place): Rule['verdict'] {
  const [first, second] = (['flaky', 'infra', 'ignore'] as const).filter((key) => written[key]);
  if (second) place.at(second).error(`a rule cannot be both "${first}" and "${second}": keep one`);
  if ((first === 'infra' || first === 'ignore') && (written['fixed-in'] || written.affected)) {
    place.at(first).error(`"${first}" is not for a bug with a fix: take out either it or the versions`);
  }
  return first === 'ignore' ? 'ignored' : (first ?? 'known');
}

function compilePin({ id, pin }: WrittenRule, place: Place): string | undefined {
  if (pin === true) return `v1:${shortHash(`rule ${id}`)}`;
  if (pin && !FINGERPRINT.test(pin)) place.error(`"${pin}" is no fingerprint: copy one from a report, or write true`);
  return pin;
}

function checkExpiry({ expires }: WrittenRule, place: Place, now: number): void {
  if (expires === undefined) return;
  const time = /^\d{4}-\d\d-\d\d$/.test(expires) ? Date.parse(expires) : Number.NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(expires)) {
    place.error(`"${expires}" is no date: write it as YYYY-MM-DD`);
  } else if (hasExpired({ expires }, now)) {
    place.warn(`the rule expired on ${expires} and no longer waives: take it out, or move the date`);
  }
}

/** Only for a rule whose patterns are sound. Refusing a broad rule would fail a passing job, so it is marked instead. */
export function checkBreadth(rule: Rule, place: Place): void {
  const told = tells(rule.match);
  const waives =
    rule.blocking === false || (!rule.blocking && (rule.fix || ['flaky', 'ignored'].includes(rule.verdict)));
  if (told === TELLS.nothing) {
    rule.matchesAnything = true;
    place.warn(
      `rule ${rule.id} is so broad that it matches anything, and so never waives: ` +
        'add a message, frame or log line of the failure',
    );
  } else if (told === TELLS.place && waives && !rule.expires) {
    place.advise(
      `rule ${rule.id} is broad: it would also waive a new cause in the same place. ` +
        'Add a message or frame of this one, or an "expires" date',
    );
  }
  const kinds = [...conditionsIn(rule.match)].map(({ kind }) => kind);
  if (rule.verdict === 'ignored' && !kinds.includes('crash') && !kinds.includes('fingerprint')) {
    place.error('"ignore" is for a crash that a test causes on purpose: match on "crash" or "fingerprint"');
  }
}

export async function compileRule(
  written: WrittenRule,
  place: Place,
  around: Surroundings,
  now: number,
): Promise<Rule> {
  const { id, title, note, blocking, expires } = written;
  const issue = written.issue === undefined ? undefined : (parseIssueRef(written.issue) ?? undefined);
  if (written.issue && !issue) {
    place.at('issue').error(`"${written.issue}" names no issue: write '#12', owner/repo#12, AB#12 or an https address`);
  }
  checkExpiry(written, place.at('expires'), now);
  return {
    id,
    title,
    issue,
    note,
    match: compileCondition(written.match, place.at('match'), around),
    explains: written.explains ?? 'fallout',
    duringTest: written.window === 'test' || undefined,
    verdict: verdictOf(written, place),
    blocking,
    fix: await compileFix(written, place),
    expires,
    acceptsIncomplete: written['accept-incomplete'] || undefined,
    pin: compilePin(written, place.at('pin')),
  };
}
