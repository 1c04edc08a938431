import { createFailure } from '../../src/model/failure.js';
import { combineRules } from '../../src/rules/load.js';
import { collectLogEvidence } from '../../src/rules/log-evidence.js';
import { compileFile } from '../../src/rules/source/compile-file.js';
import { applyRules } from '../../src/triage/rules/rulings.js';

export const NOW = Date.parse('2026-03-01T12:00:00Z');

/** `rules` is the text of a rule file, or the keys of one rule, whose id is then `r`. */
export async function ruleSetOf(rules, packs = []) {
  const text = typeof rules === 'string' ? rules : JSON.stringify({ rules: [{ id: 'r', ...rules }] });
  return combineRules({ files: [await compileFile(text, 'rules.yml', { now: NOW })], packs });
}

export function aFailure(fields = {}) {
  const failure = createFailure({ source: 'junit', test: 'suite.test_one', message: 'wrong total', ...fields });
  return { fingerprint: 'v1:0000000000000001', signature: 'a failure', ...failure };
}

export function aFrame(written) {
  const [name, file = null] = written.split(' at ');
  return { function: name === '??' ? null : name, file, line: null };
}

/** `threads` are lists of `function` or `function at file`. */
export function aCore({ threads = [['drop_job at src/job.c', 'main']], ...crash } = {}, fields = {}) {
  const stacks = threads.map((stack) => ({ frames: stack.map(aFrame) }));
  return aFailure({
    source: 'core',
    test: null,
    message: 'Segmentation fault',
    fingerprint: 'v1:00000000000000c0',
    signature: 'SIGSEGV in drop_job',
    frames: stacks[0]?.frames ?? [],
    crash: {
      ...{ binary: '/usr/sbin/queued', localBinary: null, title: 'queued', signal: 'SIGSEGV', hang: false },
      ...{ threads: stacks, libraries: [], privateText: '', time: null, ...crash },
    },
    ...fields,
  });
}

/** Gives a watcher only the lines that hold one of its needles, as the pass over real logs may. */
export function watchLogs(ruleSet, logs = {}, { complete = true } = {}) {
  const evidence = collectLogEvidence(ruleSet);
  for (const [path, text] of Object.entries(logs)) {
    const watch = evidence.watch({ name: path.split('/').at(-1).split('.')[0], path, modified: NOW });
    for (const [index, line] of text.split('\n').entries()) {
      const wanted = watch?.needles?.some((needle) => line.toLowerCase().includes(needle)) ?? true;
      if (wanted) watch?.line({ text: line, number: index + 1 });
    }
    watch?.end(complete);
  }
  return evidence;
}

export async function contextOf(rules, { logs, complete, packs, ...context } = {}) {
  const ruleSet = await ruleSetOf(rules, packs);
  const job = { versions: {}, facts: {}, ancestry: async () => null, dir: '.', now: NOW };
  return { ruleSet, logs: watchLogs(ruleSet, logs, { complete }), ...job, ...context };
}

/** One outcome for each failure. */
export async function judge(rules, failures, job = {}) {
  return (await applyRules(failures, await contextOf(rules, job))).outcomes;
}
