import { resolve } from 'node:path';
import { findEvidence } from '../evidence/find-evidence.js';
import { openSources, type Sources } from '../evidence/sources.js';
import { createIdentifier } from '../fingerprint/identify.js';
import { type Failure, type IdentifiedFailure, mayHoldSeveralChecks } from '../model/failure.js';
import type { TestCounts } from '../model/report.js';
import { loadRules } from '../rules/load.js';
import { collectLogEvidence } from '../rules/log-evidence.js';
import { gitAncestry } from './git-ancestry.js';
import type { TriageOptions } from './options.js';
import { readEvidence } from './read-evidence.js';
import type { RuleContext } from './rules/rulings.js';

/** Everything that verdicts are made from. */
export interface Gathered {
  failures: IdentifiedFailure[];
  /** A failed step's likeliest cause, if it is not among `failures`. */
  spareStepFailure: IdentifiedFailure | null;
  tests: TestCounts;
  /** Tests ran, or the step succeeded, and nothing but cores shows a fault. */
  allTestsPassed: boolean;
  ruleContext: RuleContext;
  sources: Sources;
  identify(failure: Failure): IdentifiedFailure;
  warnings: string[];
  gaps: string[];
}

const OS_NAMES: Readonly<Record<string, string>> = { darwin: 'macos', win32: 'windows' };

function factsOf({ facts, run }: TriageOptions): Record<string, string> {
  return {
    os: OS_NAMES[process.platform] ?? process.platform,
    arch: process.arch,
    ...(run?.branch && { branch: run.branch }),
    ...(run && { job: run.job }),
    ...facts,
  };
}

/** Loads the rules, then finds, reads and fingerprints the evidence. */
export async function gather(options: TriageOptions): Promise<Gathered> {
  const dir = resolve(options.dir ?? '.');
  const ruleSet = await loadRules(options.rules ?? [], dir);
  options.log?.progress('Looking for reports, logs and cores');
  const evidence = await findEvidence({ ...options, dir });
  const logs = collectLogEvidence(ruleSet);
  const { tests, stepFailure, warnings, gaps, ...read } = await readEvidence(
    dir,
    evidence,
    { watcher: logs, daemons: ruleSet.config.daemons },
    options,
  );

  const checks = read.failures.some(mayHoldSeveralChecks) ? await import('../fingerprint/further-checks.js') : null;
  const logged = checks ? read.failures.flatMap(checks.placesLoggedBy) : [];
  const sources = openSources(dir, evidence, stepFailure ? [...read.failures, stepFailure] : read.failures, logged);
  const failures = checks?.withFurtherChecks(read.failures, sources.linesOf) ?? read.failures;
  const identityOf = createIdentifier(ruleSet.config, sources.linesOf);
  const identify = (failure: Failure): IdentifiedFailure => Object.assign({}, failure, identityOf(failure));
  // A test that passed on retry did not fail the step, so something else did.
  const unexplained = stepFailure && failures.every((failure) => failure.passedOnRetry);
  const ranWell = options.outcome ? options.outcome === 'success' : tests.total > 0;
  return {
    failures: (unexplained ? [...failures, stepFailure] : failures).map(identify),
    spareStepFailure: stepFailure && !unexplained ? identify(stepFailure) : null,
    tests,
    allTestsPassed: ranWell && failures.every(({ source }) => source === 'core'),
    ruleContext: {
      ruleSet,
      logs,
      versions: options.versions ?? {},
      facts: factsOf(options),
      versionCommand: options.versionCommand,
      ancestry: options.ancestry ?? gitAncestry(dir),
      dir,
      now: Date.now(),
    },
    sources,
    identify,
    warnings: [...(options.warnings ?? []), ...ruleSet.warnings, ...warnings],
    gaps: [...(options.gaps ?? []), ...gaps],
  };
}
