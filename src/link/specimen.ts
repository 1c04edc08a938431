import { fingerprintOf } from '../fingerprint/fingerprint.js';
import { createTraitReader } from '../fingerprint/traits.js';
import type { ProjectConfig } from '../model/config.js';
import type { Failure } from '../model/failure.js';
import { type Chain, wrapperOf } from './compare/cut-chain.js';
import { type Sketch, sketchOf } from './overlap/sketch.js';

/** A job's failure or a pasted one, ready to be compared. */
export interface Specimen<Of extends Failure = Failure> extends Chain {
  failure: Of;
  /** Of the evidence alone: a job's own may be pinned by a rule, or hold a statement from the checkout. */
  fingerprint: string;
  /** Made when first asked for, since most comparisons are settled without it. */
  sketch(): Sketch;
}

export type Examiner = <Of extends Failure>(failure: Of) => Specimen<Of>;

export function createExaminer(config: ProjectConfig, masks: readonly RegExp[]): Examiner {
  const readTraits = createTraitReader(config);
  return (failure) => {
    const traits = readTraits(failure);
    let sketch: Sketch | undefined;
    return {
      failure,
      traits,
      wrapper: wrapperOf(failure, readTraits),
      fingerprint: fingerprintOf(traits),
      sketch: () => (sketch ??= sketchOf(failure, traits, masks)),
    };
  };
}
