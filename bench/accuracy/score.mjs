import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { areStrangers } from './labelled.mjs';

/** Triages one sample's log against issues made of the others' pastes, and gives the failures with their causes. */
async function attempt(triage, sample, others) {
  const dir = mkdtempSync(join(tmpdir(), 'dejafail-accuracy-'));
  try {
    const issues = others.map(({ paste }, index) => ({
      number: index + 1,
      title: 'CI failure',
      state: 'OPEN',
      body: paste,
    }));
    writeFileSync(join(dir, 'issues.json'), JSON.stringify(issues));
    writeFileSync(join(dir, 'job.log'), sample.log);
    for (const [name, text] of Object.entries(sample.sources ?? {})) writeFileSync(join(dir, name), text);
    const { failures } = await triage({ dir, logs: ['job.log'], issues: join(dir, 'issues.json'), outcome: 'failure' });
    return failures.map((failure) => ({
      ...failure,
      linkedTo: failure.issue && others[failure.issue.number - 1].cause,
    }));
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/**
 * Each sample is tried against all the issues of other causes: once alone, where any link is wrong, and once with the
 * other pastes of its own cause added, which it should find. `eachTwin` adds those one at a time.
 */
export async function score(triage, { name, samples, eachTwin = false }) {
  const result = {
    name,
    repeats: 0,
    linked: 0,
    novel: samples.length,
    wrong: 0,
    alike: 0,
    equal: 0,
    merged: 0,
    faults: [],
  };
  const fingerprints = new Map();
  for (const [index, sample] of samples.entries()) {
    const label = `${name} ${index + 1} (${sample.cause})`;
    const strangers = samples.filter((other) => areStrangers(sample, other));
    const alone = await attempt(triage, sample, strangers);
    fingerprints.set(sample, alone[0]?.fingerprint);
    const wrong = alone.find(({ linkedTo }) => linkedTo);
    if (wrong) {
      result.wrong++;
      if (sample.lookAlike) result.alike++;
      result.faults.push(`${label}: linked to ${wrong.linkedTo}: ${wrong.reason}`);
    }
    const twins = samples.filter((other) => other !== sample && other.cause === sample.cause);
    for (const added of eachTwin ? twins.map((twin) => [twin]) : twins.length > 0 ? [twins] : []) {
      const failures = await attempt(triage, sample, [...strangers, ...added]);
      result.repeats++;
      if (failures.some(({ linkedTo }) => linkedTo === sample.cause)) result.linked++;
      else result.faults.push(`${label}: not linked to ${added.map((twin) => samples.indexOf(twin) + 1)}`);
    }
  }
  for (const a of samples) {
    const same = samples.filter((b) => b !== a && fingerprints.get(a) === fingerprints.get(b));
    const equal = same.filter((b) => b.cause === a.cause).length;
    result.equal += eachTwin ? equal : Math.min(1, equal);
    const other = same.find((b) => areStrangers(a, b));
    if (other) {
      result.merged++;
      result.faults.push(`${name} (${a.cause}): has the fingerprint of ${other.cause}`);
    }
  }
  return result;
}
