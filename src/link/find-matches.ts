import { readFailuresInText } from '../evidence/logs/read-text.js';
import { boundToTest } from '../fingerprint/fingerprint.js';
import type { ProjectConfig } from '../model/config.js';
import type { IdentifiedFailure } from '../model/failure.js';
import { type Catalogue, createCatalogue } from './catalogue.js';
import type { KnownIssue } from './known-issue.js';
import type { Subject } from './match-paste.js';
import { type Match, matchText, where } from './match-text.js';
import { createExaminer } from './specimen.js';

/** Where a project files one message test by test, that message does not say which issue another test belongs to. */
function withoutCommonplace(matches: Match[]): Match[] {
  const crossing = matches.filter(({ otherTest }) => otherTest);
  const filedApart = crossing.some(
    (a) => a.source.issue !== crossing[0]?.source.issue && a.otherTest !== crossing[0]?.otherTest,
  );
  if (!filedApart) return matches;
  return matches.map((match) =>
    match.otherTest
      ? { ...match, strength: 'weak', reason: `${match.reason}, but other issues show that for other tests` }
      : match,
  );
}

function adoptionsOf({ fingerprint }: IdentifiedFailure, catalogue: Catalogue): Match[] {
  return catalogue
    .adopters(fingerprint)
    .map((source) => ({ source, strength: 'adopted', reason: `${where(source)} gives this failure's fingerprint` }));
}

function pastesLike(subject: Subject, catalogue: Catalogue, masks: readonly RegExp[]): Match[] {
  const { traits } = subject;
  const matches = [...catalogue.textsLike(subject)].flatMap((source) =>
    matchText(subject, source, catalogue.pastesIn(source), masks),
  );
  return boundToTest(traits) ? withoutCommonplace(matches) : matches;
}

/** People paste what a crash printed, such as an uncaught C++ exception, and its core may not hold those words. */
function printedBy(failure: IdentifiedFailure): IdentifiedFailure | undefined {
  const printed = failure.source === 'core' ? readFailuresInText(failure.output).find(({ crash }) => crash) : undefined;
  return printed && { ...failure, ...printed, test: failure.test };
}

/** A log line alone never explains a core, so it links and cannot waive. */
function asLinkOnly(match: Match): Match {
  return match.strength === 'equal' ? { ...match, strength: 'strong' } : match;
}

/** Open issues come first, and the oldest of those; a duplicate comes last. */
export function byPreference(a: KnownIssue, b: KnownIssue): number {
  const rank = ({ state }: KnownIssue): number => (state === 'open' ? 0 : state === 'duplicate' ? 2 : 1);
  return rank(a) - rank(b) || a.number - b.number;
}

/** For each failure, every text of `issues` that matches it, in no order. */
export function findMatches(
  failures: readonly IdentifiedFailure[],
  issues: readonly KnownIssue[],
  config: ProjectConfig,
): Match[][] {
  const masks = config.masks.map((pattern) => new RegExp(pattern, 'g'));
  const examine = createExaminer(config, masks);
  const subjects = failures.map((failure) => {
    const printed = printedBy(failure);
    return { own: examine(failure), printed: printed && examine(printed) };
  });
  const wanted = subjects.flatMap(({ own, printed }) => (printed ? [own, printed] : [own]));
  const catalogue = createCatalogue(issues.toSorted(byPreference), wanted, examine);
  const found = new Map<string, Match[]>();
  return subjects.map(({ own, printed }) => {
    const { test, places } = own.traits;
    const lines = places.map(({ frame }) => frame.line);
    const key = [
      own.failure.fingerprint,
      own.fingerprint,
      printed?.fingerprint,
      test?.suite,
      test?.name,
      ...lines,
    ].join();
    const matches = found.get(key) ?? [
      ...adoptionsOf(own.failure, catalogue),
      ...pastesLike(own, catalogue, masks),
      ...(printed ? pastesLike(printed, catalogue, masks).map(asLinkOnly) : []),
    ];
    found.set(key, matches);
    return matches;
  });
}
