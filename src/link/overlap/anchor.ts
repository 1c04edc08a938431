import { isSanitizerReport, isVague } from '../../fingerprint/fingerprint.js';
import { reportsChild } from '../../traces/child-failure.js';
import { quotesMessage } from '../mentions.js';
import type { Specimen } from '../specimen.js';
import type { Comparison, Side } from './comparison.js';
import { TELLING_WEIGHT, weightOf } from './word-weight.js';

// Two runs of one test print nearly the same, whatever each fails of. So the texts' overlap counts only where it takes
// in the failure itself.

const WORDS_OF_A_REASON = 2;

/** These runtimes print every call, inlined or not. */
const WITH_EXACT_STACKS = /\.(?:go|py|java|kt|scala|rb)$/;

function isRaisedInProduct({ traits }: Side): boolean {
  const [inner] = traits.places;
  return inner !== undefined && inner.name !== '' && !inner.inTest && !inner.guard;
}

function isRaisedElsewhere(side: Side): boolean {
  return isRaisedInProduct(side) && !side.innermostFound;
}

/** The message stands next to the innermost frame, so a text that has it has lost no frame there. */
function showsWhereRaised(side: Side): boolean {
  const { gist, places } = side.traits;
  return isRaisedInProduct(side) && gist !== '' && WITH_EXACT_STACKS.test(places[0]?.file ?? '');
}

/** One fails in a function that the other only passed through. */
function failsDeeper(sides: readonly Side[]): boolean {
  const [a, b] = sides.map(({ traits }) => traits.gist);
  return sides.every(showsWhereRaised) && sides.some(isRaisedElsewhere) && a === b;
}

function lacksOwnMessage(subject: Specimen, paste: Specimen, { sides, likeness, test }: Comparison): boolean {
  const [own, pasted] = sides;
  const { kind, gist, ownWords } = subject.traits;
  if (!gist || isVague(subject.traits) || own.causeFound || likeness.sameStatement) return false;
  const telling = weightOf(ownWords) >= TELLING_WEIGHT && !reportsChild(subject.failure.message);
  // A line that was only guessed to be the failure may have the real one beside it.
  if (subject.failure.source === 'job')
    return telling && (pasted.unanswered > 0 || !quotesMessage(subject.failure.trace, paste.traits, []));
  // The paste may begin below the message.
  if (!paste.traits.gist) return !own.innermostFound;
  if (telling) return true;
  if (likeness.agreement !== 'different') return false;
  // An error that says little may only pass on one that was logged before it.
  return kind === 'assertion' ? test === 'same' || !pasted.causeFound : !pasted.causeFound;
}

/** One function aborts or throws for two reasons, in the same frame of words. */
function failsForAnother({ traits: { kind }, gist, innermostFound }: Side): boolean {
  return (kind === 'crash' || kind === 'error') && innermostFound && gist.lost >= WORDS_OF_A_REASON;
}

/** A sanitizer heads every report of one kind alike. */
function isBareHeading({ traits, calls }: Side): boolean {
  return isSanitizerReport(traits) && isVague(traits) && calls.found === 0;
}

/** A bare assertion in a test's own body is about that test, unless an error that both printed lies behind it. */
function isOwnBareCheck({ traits: { kind, ownWords, places, test }, line }: Side): boolean {
  return (
    kind === 'assertion' &&
    ownWords.length === 0 &&
    test !== null &&
    places[0]?.name === test.name &&
    line.found < TELLING_WEIGHT
  );
}

/** Why the overlap of a job's failure with a paste does not show one cause, however large it is; null if it may. */
export function whyUnanchored(subject: Specimen, paste: Specimen, comparison: Comparison): string | null {
  if (comparison.likeness.strong) return null;
  if (comparison.sides.some(isBareHeading)) return 'too little else to compare';
  if (comparison.test === 'other' && comparison.sides.every(isOwnBareCheck)) return 'another test';
  if (comparison.sides.every(isRaisedElsewhere) || failsDeeper(comparison.sides)) return 'another stack';
  if (comparison.sides.every(failsForAnother)) return 'another message';
  return lacksOwnMessage(subject, paste, comparison) ? "not this failure's own message" : null;
}
