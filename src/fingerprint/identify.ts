import type { ProjectConfig } from '../model/config.js';
import type { Failure, Identity } from '../model/failure.js';
import { clip } from '../model/text.js';
import { boundToTest, fingerprintOf, lacksStatement, origin } from './fingerprint.js';
import type { Place } from './frames.js';
import { lookAlikeLines } from './look-alikes.js';
import { checkedOutStatement, type SourceLines } from './statement.js';
import { createTraitReader, type Traits } from './traits.js';

const MAX_SUMMARY_LENGTH = 80;
const MAX_SIGNATURE_LENGTH = 200;

function withCheckedOutStatements(traits: Traits, innermost: Place, sourceLines: SourceLines): Traits {
  const statement = checkedOutStatement(innermost.frame, sourceLines);
  const callStatement = traits.caller ? checkedOutStatement(traits.caller.frame, sourceLines) : '';
  return statement || callStatement ? { ...traits, statement, callStatement } : traits;
}

/** `NoSuchJobException in load < processFinishedJob`, or `expected [0] but found [9] in assertDrained < testRelease`. */
function signatureOf(failure: Failure, traits: Traits): string {
  const { kind, type, places, stated, codes, test, binary } = traits;
  const typeSaysEnough = kind !== 'assertion' && type !== '' && (places.length > 0 || kind === 'crash');
  const summary = typeSaysEnough ? '' : clip(stated.join(' '), MAX_SUMMARY_LENGTH);
  const named = type && !summary && codes.length > 0 ? `${type} (${codes.join(', ')})` : type;
  const what = type && summary ? `${type}: ${summary}` : summary || named || failure.type || 'Failure';
  const names = origin(traits).map(({ name, file }) => (name !== 'TestBody' && name) || file);
  if (test && boundToTest(traits) && !names.includes(test.name)) {
    if (places[0]?.inTest && names[0] === places[0].file) names.pop();
    names.push(test.name);
  }
  const place = names.join(' < ') || binary;
  return clip(place ? `${what} in ${place}` : what, MAX_SIGNATURE_LENGTH);
}

/** `sourceLines` is asked only about failures whose evidence does not say which statement failed. */
export function createIdentifier(config: ProjectConfig, sourceLines?: SourceLines): (failure: Failure) => Identity {
  const readTraits = createTraitReader(config);
  return (failure) => {
    const traits = readTraits(failure);
    const signature = signatureOf(failure, traits);
    const [innermost] = traits.places;
    if (!sourceLines || !innermost || !lacksStatement(traits)) return { fingerprint: fingerprintOf(traits), signature };
    return {
      fingerprint: fingerprintOf(withCheckedOutStatements(traits, innermost, sourceLines)),
      signature,
      lookAlikeLines: lookAlikeLines(innermost.frame, innermost.name, sourceLines),
    };
  };
}
