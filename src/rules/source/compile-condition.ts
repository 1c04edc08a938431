import type { Condition, LogChoice, Name, Pattern, TextField } from '../rule.js';
import { compileLinePattern, compileName, compilePattern, groupsOf, type Surroundings } from './compile-pattern.js';
import type {
  WrittenCaptures,
  WrittenCondition,
  WrittenCrash,
  WrittenLog,
  WrittenPattern,
} from './condition-schema.js';
import type { Place } from './problems.js';

type Written = WrittenPattern | WrittenPattern[] | undefined;

export const FINGERPRINT = /^v\d+:[0-9a-f]{16}$/;
const TEXT_FIELDS: TextField[] = ['message', 'error', 'trace', 'output'];
const SECONDS: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600 };

function allOf(parts: Condition[], place: Place): Condition {
  if (parts.length === 0) place.error('no condition is given here: add one');
  return parts.length === 1 && parts[0] ? parts[0] : { kind: 'all', of: parts };
}

function namesOf(written: Written, place: Place, around: Surroundings): Name[] {
  return place.each(written, (item, at) => compileName(item, at, around));
}

/** The `all`, `any` and `not` of a mapping, whose members `compile` compiles. */
function combinations<T>(
  { all, any, not }: { all?: T[] | undefined; any?: T[] | undefined; not?: T | undefined },
  place: Place,
  compile: (written: T, place: Place) => Condition,
): Condition[] {
  const parts = place.at('all').each(all, compile);
  if (any) parts.push({ kind: 'any', of: place.at('any').each(any, compile) });
  if (not) parts.push({ kind: 'not', of: compile(not, place.at('not')) });
  return parts;
}

function signalName(name: Name, place: Place): Name {
  if (typeof name !== 'string') return name;
  if (/^\d+$/.test(name)) place.error(`signal numbers differ between systems: write a name such as SIGSEGV`);
  return name.toUpperCase().replace(/^(?!SIG|\*)/, 'SIG');
}

function compileCrash(crash: WrittenCrash, place: Place, around: Surroundings): Condition {
  const parts: Condition[] = [];
  const names = (key: 'binary' | 'signal' | 'frames' | 'functions' | 'files' | 'libraries'): Name[] =>
    namesOf(crash[key], place.at(key), around);
  const patterns = (key: 'title' | 'text'): Pattern[] =>
    place.at(key).each(crash[key], (item, at) => compilePattern(item, at, around));
  if (crash.binary) parts.push({ kind: 'binary', names: names('binary') });
  if (crash.signal)
    parts.push({ kind: 'signal', names: names('signal').map((name) => signalName(name, place.at('signal'))) });
  if (crash.hang !== undefined) parts.push({ kind: 'hang', value: crash.hang });
  if (crash.hang && crash.signal) place.at('hang').error('a hang has no signal: take out one of the two');
  if (crash.frames) parts.push({ kind: 'frames', names: names('frames') });
  for (const name of names('functions')) parts.push({ kind: 'function', names: [name] });
  for (const name of names('files')) parts.push({ kind: 'file', names: [name] });
  for (const name of names('libraries')) parts.push({ kind: 'library', names: [name] });
  for (const pattern of patterns('title')) parts.push({ kind: 'title', pattern });
  for (const pattern of patterns('text')) parts.push({ kind: 'backtrace', pattern });
  return allOf([...parts, ...combinations(crash, place, (inner, at) => compileCrash(inner, at, around))], place);
}

function compileLogChoice(
  written: Written,
  optional: boolean | undefined,
  place: Place,
  around: Surroundings,
): LogChoice {
  const names = namesOf(written, place, around);
  const dotted = names.find((name) => typeof name === 'string' && /[./]/.test(name));
  if (typeof dotted === 'string') {
    const name = dotted.split('/').at(-1)?.split('.')[0];
    place.error(`a log's name is its file name up to the first dot: write "${name}" instead of "${dotted}"`);
  }
  return { names, ...(optional && { optional }) };
}

function compileLog(log: WrittenLog, place: Place, around: Surroundings): Condition {
  const logs = compileLogChoice(log.name, log.optional, place.at('name'), around);
  const line = (written: WrittenPattern, at: Place): Pattern => compileLinePattern(written, at, around);
  const has = (written: WrittenPattern, at: Place): Condition => ({ kind: 'line', logs, pattern: line(written, at) });
  const parts = place.at('has').each(log.has, has);
  for (const of of place.at('lacks').each(log.lacks, has)) parts.push({ kind: 'not', of });
  if (log['in-order']) parts.push({ kind: 'order', logs, patterns: place.at('in-order').each(log['in-order'], line) });
  if (log.delay) {
    const { from, to, 'at-least': time } = log.delay;
    const seconds = Number.parseFloat(time) * (SECONDS[time.replace(/[\d.]/g, '')] ?? 1);
    parts.push({
      kind: 'delay',
      logs,
      from: line(from, place.at('delay', 'from')),
      to: line(to, place.at('delay', 'to')),
      seconds,
    });
  }
  if (log.repeats) {
    const { times = 2, ...regex } = log.repeats;
    parts.push({ kind: 'repeat', logs, pattern: line(regex, place.at('repeats')), times: Number(times) });
  }
  return allOf(parts, place);
}

function compileCaptures(
  kind: 'for-some' | 'for-all',
  written: WrittenCaptures,
  place: Place,
  around: Surroundings,
): Condition {
  const regex = typeof written.capture === 'string' ? { regex: written.capture } : written.capture;
  const from =
    typeof written.from === 'string'
      ? written.from
      : compileLogChoice(written.from.log, written.from.optional, place.at('from', 'log'), around);
  const capture = (typeof from === 'string' ? compilePattern : compileLinePattern)(regex, place.at('capture'), around);
  const groups = groupsOf(capture, around);
  if (!capture.regex || !/\(\?P?<\w/.test(capture.source)) {
    place.at('capture').error('it captures nothing: name a group of the regular expression, as in job (?<job>\\d+)');
  }
  const inside = { ...around, captured: new Map([...around.captured, ...groups]) };
  return { kind, from, capture, where: compileCondition(written.where, place.at('where'), inside) };
}

/** The cheap conditions come first, so that most failures are ruled out before any log is consulted. */
export function compileCondition(written: WrittenCondition, place: Place, around: Surroundings): Condition {
  const parts: Condition[] = [];
  for (const kind of ['source', 'fingerprint', 'test', 'type'] as const) {
    if (written[kind]) parts.push({ kind, names: namesOf(written[kind], place.at(kind), around) });
  }
  place.at('fingerprint').each(written.fingerprint, (fingerprint, at) => {
    if (!FINGERPRINT.test(fingerprint))
      at.error(`"${fingerprint}" is no fingerprint: copy one from a report, like v1:3f9c0a17d2b4e6f8`);
  });
  for (const [key, value] of Object.entries(written.fact ?? {})) {
    parts.push({ kind: 'fact', key, names: namesOf(value, place.at('fact', key), around) });
  }
  for (const field of TEXT_FIELDS) {
    const compile = field === 'error' ? compileLinePattern : compilePattern;
    const patterns = place.at(field).each(written[field], (item, at) => compile(item, at, around));
    for (const pattern of patterns) parts.push({ kind: 'text', field, pattern });
  }
  if (written.frames) parts.push({ kind: 'stack', names: namesOf(written.frames, place.at('frames'), around) });
  if (written.crash) parts.push({ kind: 'crash', of: compileCrash(written.crash, place.at('crash'), around) });
  parts.push(...combinations(written, place, (inner, at) => compileCondition(inner, at, around)));
  parts.push(
    ...place
      .at('log')
      .each(written.log, (log, at) => compileLog(typeof log === 'string' ? { has: log } : log, at, around)),
  );
  for (const kind of ['for-some', 'for-all'] as const) {
    const captures = written[kind];
    if (captures) parts.push(compileCaptures(kind, captures, place.at(kind), around));
  }
  return allOf(parts, place);
}
