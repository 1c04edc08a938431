import type { CauseSummary } from '../../history/cause-summary.js';
import { describeEvidence } from '../../history/flakiness/describe.js';
import type { CauseHistory } from '../../history/flakiness/evidence.js';
import { offerFor } from '../../history/flakiness/offer.js';
import { isFromFork, testsOf } from '../../history/record.js';
import { excerptOf, type SearchHit } from '../../history/search.js';
import type { Sighting } from '../../history/sightings.js';

/** Of what `history search`, `history causes` and `rules backtest` print under `--json`. */
export const HISTORY_JSON_VERSION = 1;

export function hitJson({ sightings, ...summary }: SearchHit, text: string): object {
  return { ...summaryJson(summary), excerpt: excerptOf(summary.example, text), sightings: sightings.map(sightingJson) };
}

export function causeJson(cause: CauseHistory): object {
  const { sightings: _sightings, passedOnRerun: _passed, evidence, ...summary } = cause;
  return { ...summaryJson(summary), evidence, notes: describeEvidence(evidence), offer: offerFor(cause) };
}

function summaryJson({ example, ...summary }: CauseSummary): object {
  return { ...summary, fingerprint: example.fingerprint, message: example.message, frames: example.frames };
}

function sightingJson({ record, failures }: Sighting): object {
  const [{ verdict }] = failures;
  return { run: record.run, fork: isFromFork(record), verdict, tests: [...new Set(failures.flatMap(testsOf))] };
}
