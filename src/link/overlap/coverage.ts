import type { Traits } from '../../fingerprint/traits.js';
import { placesWithinTest } from '../compare/whereabouts.js';
import type { Sketch, Term } from './sketch.js';
import { TELLING_WEIGHT } from './word-weight.js';

/** How much of something the other text has, and how much it lacks. */
export interface Tally {
  found: number;
  lost: number;
}

/** How much of one failure is in the text of another. Words count by their weight, and names by their number. */
export interface Coverage {
  /** The lines that the fingerprint takes for the cause. Here every word counts, since a stock one may be all there is. */
  gist: Tally;
  /** Most of the gist is found, or all of one of its lines that says something, as a chain's root cause does. */
  causeFound: boolean;
  message: Tally;
  /** Every sentence but routine logging. */
  text: Tally;
  /** Of the message's lines and the complaints, by how much the best is found and the worst is lost. */
  line: Tally;
  /** Of the same lines: the most that one which is largely found has of its own, and all that the lost ones weigh. */
  reworded: number;
  unanswered: number;
  /** The weightiest run of words that the other text has too, in any line. */
  run: Run;
  calls: Tally;
  files: Tally;
  productFiles: Tally;
  tests: Tally;
  /** How many of the product's functions are found, from the innermost until one is not. */
  depth: number;
  innermostFound: boolean;
}

export interface Run {
  length: number;
  weight: number;
}

const OF_TESTS = /test|spec|suite|IT$/i;

interface Split {
  found: Term[];
  lost: Term[];
}

/** A word is found only beside one of its neighbours, and lost only if it is nowhere. */
function split(terms: readonly Term[], { phrases }: Sketch): Split {
  const parts: Split = { found: [], lost: [] };
  for (const term of terms) {
    if (!phrases.has(term.word)) parts.lost.push(term);
    else if (term.phrases.some((phrase) => phrases.has(phrase))) parts.found.push(term);
  }
  return parts;
}

/** Each word counts once. */
function weigh(splits: readonly Split[], worth = (term: Term): number => term.weight): Tally {
  const total = (part: keyof Split): number => {
    const seen = new Set<string>();
    let sum = 0;
    for (const one of splits) {
      for (const term of one[part]) {
        if (worth(term) === 0 || seen.has(term.word)) continue;
        seen.add(term.word);
        sum += worth(term);
      }
    }
    return sum;
  };
  return { found: total('found'), lost: total('lost') };
}

function weightiestRun({ sentences }: Sketch, { phrases }: Sketch): Run {
  let best: Run = { length: 0, weight: 0 };
  for (const { terms } of sentences) {
    let run: Run = { length: 0, weight: 0 };
    for (const [at, { weight, phrases: pairs }] of terms.entries()) {
      const goesOn = at > 0 && phrases.has(pairs[0] ?? '');
      run = goesOn ? { length: run.length + 1, weight: run.weight + weight } : { length: 1, weight };
      if (goesOn && run.weight > best.weight) best = run;
    }
  }
  return best;
}

function count(names: Iterable<string>, isFound: (name: string) => boolean): Tally {
  const all = [...names];
  const found = all.filter(isFound).length;
  return { found, lost: all.length - found };
}

export function coverageOf(traits: Traits, own: Sketch, other: Sketch): Coverage {
  const has = (name: string): boolean => other.names.has(name);
  const sentences = own.sentences
    .filter(({ role }) => role !== 'chatter')
    .map(({ terms, role }) => ({ role, ...split(terms, other) }));
  const errors = sentences.filter(({ role }) => role !== 'other').map((sentence) => weigh([sentence]));
  const margins = errors.map(({ found, lost }) => found - lost);
  const gist = split(own.gist, other);
  const stated = own.stated.map((terms) => weigh([split(terms, other)]));
  const isFoundWhole = ({ found, lost }: Tally): boolean => found >= TELLING_WEIGHT && lost === 0;
  const [innermost] = traits.places;
  const product = (placesWithinTest(traits) ?? traits.places).filter(
    ({ name, inTest, guard }) => name && !inTest && !guard,
  );
  const firstLost = product.findIndex(({ name }) => !has(name));
  return {
    gist: weigh([gist], () => 1),
    causeFound: gist.found.length > gist.lost.length || stated.some(isFoundWhole),
    message: weigh(sentences.filter(({ role }) => role === 'message')),
    text: weigh(sentences),
    line: { found: Math.max(0, ...margins), lost: -Math.min(0, ...margins) },
    reworded: Math.max(0, ...errors.map(({ found, lost }) => (found >= lost ? lost : 0))),
    unanswered: errors.reduce((sum, { found, lost }) => sum + (found < lost ? lost : 0), 0),
    run: weightiestRun(own, other),
    calls: count(own.calls, has),
    files: count(own.files, has),
    productFiles: count(
      [...own.files].filter((name) => !OF_TESTS.test(name)),
      has,
    ),
    tests: count(own.tests, (name) => has(name) || other.tests.has(name)),
    depth: firstLost < 0 ? product.length : firstLost,
    innermostFound: innermost !== undefined && has(innermost.name || innermost.scope),
  };
}
