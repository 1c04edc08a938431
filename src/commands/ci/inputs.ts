import { messageOf, UsageError } from '../../model/errors.js';
import type { Verdict } from '../../model/verdict.js';
import { parseFailOn } from '../../triage/fail-on.js';
import { parseDuration } from '../../triage/settings.js';
import { camelCase, INPUTS, type InputDefinition } from './definitions.js';

export { camelCase, INPUTS, type InputDefinition, OUTPUTS } from './definitions.js';

type CamelCase<Name> = Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name;

interface ValueOfKind {
  text: string;
  script: string;
  list: string[];
  boolean: boolean;
  number: number;
  /** Milliseconds. */
  duration: number;
}

type Given<Definition> = Definition extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Definition extends { kind: infer Kind extends keyof ValueOfKind }
    ? ValueOfKind[Kind]
    : never;

type Value<Definition> = Definition extends { default: string } | { kind: 'list' }
  ? Given<Definition>
  : Given<Definition> | undefined;

type Values = { [Name in keyof typeof INPUTS as CamelCase<Name>]: Value<(typeof INPUTS)[Name]> };

/** Each input under its name in camelCase. */
export type Inputs = Omit<Values, 'failOn'> & {
  /** Empty for `none`. */
  failOn: Verdict[] | undefined;
  /** What is wrong with the inputs. A bad one has its default here, and `runStep` refuses to go on. */
  problems: string[];
};

function parse(name: string, { kind, choices = [] }: InputDefinition, text: string): unknown {
  const refuse = (advice: string): never => {
    throw new UsageError(`${name}: "${text}" is not valid. Write ${advice}.`);
  };
  if (kind === 'list') return text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  if (!text) return undefined;
  if (name === 'fail-on') return parseFailOn(text);
  switch (kind) {
    case 'boolean':
      return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : refuse('true or false');
    case 'choice':
      return choices.includes(text.toLowerCase()) ? text.toLowerCase() : refuse(`one of: ${choices.join(', ')}`);
    case 'number':
      return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : refuse('a whole number above 0');
    case 'duration':
      return parseDuration(text, name);
    default:
      return text.replaceAll('\r\n', '\n');
  }
}

function conflictsIn({ mode, run, timeout, runId }: Inputs): string[] {
  const conflicts: string[] = [];
  if (run && mode !== 'triage' && mode !== 'collect') {
    conflicts.push(`run: mode ${mode} runs no command. Use mode triage or collect.`);
  }
  if (timeout && !run) conflicts.push('timeout: it limits the command in `run`, and there is none. Remove it.');
  if (runId && !/^\d+$/.test(runId)) conflicts.push(`run-id: "${runId}" is not valid. Write the number of a run.`);
  return conflicts;
}

/**
 * `get` takes a name as `INPUTS` spells it; an empty text means the default. It never throws, since even a bad input
 * must not fail a step under `fail-on: none`.
 */
export function readInputs(get: (name: string) => string): Inputs {
  const problems: string[] = [];
  const values = Object.entries<InputDefinition>(INPUTS).map(([name, definition]) => {
    const fallback = definition.default ?? '';
    try {
      return [camelCase(name), parse(name, definition, get(name).trim() || fallback)];
    } catch (error) {
      problems.push(messageOf(error));
      return [camelCase(name), parse(name, definition, fallback)];
    }
  });
  const inputs: Inputs = { ...Object.fromEntries(values), problems };
  problems.push(...conflictsIn(inputs));
  return inputs;
}
