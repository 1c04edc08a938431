import { createIdentifier } from '../../fingerprint/identify.js';
import type { Crash } from '../../model/crash.js';
import { UsageError } from '../../model/errors.js';
import { createFailure, type Failure, type IdentifiedFailure, type TestWindow } from '../../model/failure.js';
import type { Frame } from '../../model/frame.js';
import { baseName, firstLine } from '../../model/text.js';
import { collectLogEvidence } from '../../rules/log-evidence.js';
import type { RuleSet } from '../../rules/rule.js';
import type { RuleExample } from '../../rules/source/compile-file.js';
import type { Example } from '../../rules/source/file-schema.js';
import { parseGdb, renderBacktrace } from '../../traces/gdb/gdb.js';
import { readFailureText } from '../../traces/read-failure.js';
import type { RuleContext } from '../../triage/rules/context.js';

function frameOf(written: string): Frame {
  const [name = '', file] = written.split(' at ');
  return { function: name, file: file?.replace(/:\d+$/, '') ?? null, line: null };
}

function crashOf({ crash, backtrace }: Example, where: string): Crash | null {
  if (backtrace) {
    const parsed = parseGdb(backtrace);
    if (!parsed) throw new UsageError(`${where}: "backtrace" has no frames. Paste gdb's output, or write a "crash".`);
    return parsed;
  }
  if (!crash) return null;
  const { binary = null, signal = null, frames = [], threads = [], libraries = [], text = '' } = crash;
  const title = crash.title ?? binary;
  return {
    binary,
    localBinary: null,
    title,
    signal,
    hang: signal === null,
    libraries,
    time: null,
    threads: [frames, ...threads].map((stack) => ({ frames: stack.map(frameOf) })),
    privateText: [title, ...frames, ...threads.flat(), text].join('\n'),
  };
}

function windowOf({ started, ended }: Example, where: string): TestWindow | null {
  if (!started && !ended) return null;
  const [start = Number.NaN, end = Number.NaN] = [started, ended].map((time) => Date.parse(time ?? ''));
  if (start <= end) return { start, end, fileStart: start };
  throw new UsageError(`${where}: give both "started" and "ended", in that order of time, like 2026-03-01T10:00:00Z.`);
}

/** The failure that the example is about comes last. */
function failuresOf({ example, where }: RuleExample): Failure[] {
  const crash = crashOf(example, where);
  const failures: Failure[] = [];
  if (crash) {
    const type = crash.signal ?? 'hang';
    const frames = crash.threads[0]?.frames ?? [];
    failures.push(createFailure({ source: 'core', type, message: type, crash, frames, trace: renderBacktrace(crash) }));
  }
  if (!crash || example.message || example.trace || example.test) {
    const { test = 'example', type = null, trace = '', message = firstLine(trace), output = '' } = example;
    const read = readFailureText({ type, message, trace, output });
    failures.push(createFailure({ source: 'junit', test, trace, output, window: windowOf(example, where), ...read }));
  }
  return failures;
}

/** The failures and the job that an example describes, as rules would see them in a real run. */
export function evidenceOf(
  written: RuleExample,
  ruleSet: RuleSet,
): { failures: IdentifiedFailure[]; context: RuleContext } {
  const { logs: texts = {}, facts = {}, version = {}, fingerprint, ended } = written.example;
  const identify = createIdentifier(ruleSet.config);
  const failures = failuresOf(written).map((failure) => ({
    ...failure,
    ...identify(failure),
    ...(fingerprint && { fingerprint }),
  }));

  const logs = collectLogEvidence(ruleSet);
  for (const [path, text] of Object.entries(texts)) {
    const modified = ended ? Date.parse(ended) : Date.now();
    const watch = logs.watch({ name: baseName(path).split('.')[0] ?? '', path, modified });
    for (const [index, line] of text.split('\n').entries()) watch?.line({ text: line, number: index + 1 });
    watch?.end(true);
  }
  const versions = typeof version === 'string' ? { '*': version } : version;
  // At time zero no rule has expired, so that a date passing fails `rules check` and not the examples too.
  return { failures, context: { ruleSet, logs, versions, facts, ancestry: async () => null, dir: '.', now: 0 } };
}
