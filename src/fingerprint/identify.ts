import type { ProjectConfig } from '../model/config.js';
import type { Failure, Identity } from '../model/failure.js';
import { clip } from '../model/text.js';
import { boundToTest, fingerprintOf, lacksStatement, origin } from './fingerprint.js';
import { readMessage } from './message.js';
import { checkedOutStatement, type SourceLines } from './statement.js';
import { createTraitReader, type Traits } from './traits.js';

const MAX_SUMMARY_LENGTH = 80;
const MAX_SIGNATURE_LENGTH = 200;

function withCheckedOutStatements(traits: Traits, sourceLines: SourceLines): Traits {
  const [innermost] = traits.places;
  if (!innermost || !lacksStatement(traits)) return traits;
  const statement = checkedOutStatement(innermost.frame, sourceLines);
  const callStatement = traits.caller ? checkedOutStatement(traits.caller.frame, sourceLines) : '';
  return statement || callStatement ? { ...traits, statement, callStatement } : traits;
}

/** `NoSuchJobException in load < processFinishedJob`, or `expected [0] but found [9] in assertDrained < testRelease`. */
function signatureOf(failure: Failure, traits: Traits): string {
  const stated = (): string => clip(readMessage(failure.message, failure.type).lines.join(' '), MAX_SUMMARY_LENGTH);
  const plain = traits.kind === 'assertion' || !traits.type || (traits.places.length === 0 && traits.kind !== 'crash');
  const what =
    (plain && [traits.type, stated()].filter(Boolean).join(': ')) || traits.type || failure.type || 'Failure';
  const names = origin(traits).map((place) => place.name || place.file);
  const test = boundToTest(traits) ? traits.test?.name : undefined;
  const named = origin(traits)[0]?.name;
  const where = test && (!named || named === 'TestBody') ? [test] : [...new Set(test ? [...names, test] : names)];
  const place = where.join(' < ') || traits.binary;
  return clip(place ? `${what} in ${place}` : what, MAX_SIGNATURE_LENGTH);
}

/** `sourceLines` is asked only about failures whose evidence does not say which statement failed. */
export function createIdentifier(config: ProjectConfig, sourceLines?: SourceLines): (failure: Failure) => Identity {
  const readTraits = createTraitReader(config);
  return (failure) => {
    const traits = readTraits(failure);
    return {
      fingerprint: fingerprintOf(sourceLines ? withCheckedOutStatements(traits, sourceLines) : traits),
      signature: signatureOf(failure, traits),
    };
  };
}
