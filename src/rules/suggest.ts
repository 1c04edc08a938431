import { projectFrames } from '../fingerprint/frames.js';
import type { ProjectConfig } from '../model/config.js';
import type { IdentifiedFailure } from '../model/failure.js';
import { baseName, clip } from '../model/text.js';

const FRAMES = 2;
const TITLE_CHARS = 120;
/** A name with nothing in it that a compiler numbers or that a rule would take for a wildcard. */
const STEADY_NAME = /^[A-Za-z_][\w.:]{0,200}$/;
const NUMBERED = /\.(?:func)?\d|lambda|::h[0-9a-f]{16}/;

/** JSON's strings are YAML's too, but for a few characters that YAML wants escaped. */
function scalar(text: string): string {
  if (/^[A-Za-z_][\w.-]*$/.test(text) && !/^(?:true|false|null)$/i.test(text)) return text;
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

/** What a reviewer can read of the cause. Failures with one fingerprint agree on it. */
function readableConditions({ type, crash, frames }: IdentifiedFailure, config: ProjectConfig): string[] {
  const own = projectFrames(frames, config).slice(0, crash ? FRAMES : 1);
  const names = own.flatMap(({ function: name }) =>
    name && STEADY_NAME.test(name) && !NUMBERED.test(name) ? name : [],
  );
  const stack = names.length > 0 ? [`frames: [${names.map(scalar).join(', ')}]`] : [];
  if (!crash) return type && STEADY_NAME.test(type) ? [`type: ${scalar(type)}`] : [];
  const inOneThread = crash.threads.some((thread) =>
    names.every((name) => thread.frames.some((f) => f.function === name)),
  );
  const how = crash.hang ? ['hang: true'] : crash.signal ? [`signal: ${scalar(crash.signal)}`] : [];
  const lines = [...how, ...(inOneThread ? stack : [])];
  return lines.length > 0 ? ['crash:', ...lines.map((line) => `  ${line}`)] : [];
}

function idOf({ signature, fingerprint }: IdentifiedFailure): string {
  const words = signature.toLowerCase().match(/[a-z][a-z0-9]{2,19}(?![a-z0-9])/g) ?? [];
  return [...words.slice(0, 3), fingerprint.slice(3, 7)].join('-');
}

/** A whole rule file, with one rule that matches `failure` and whatever has its fingerprint. */
export function suggestRule(
  failure: IdentifiedFailure,
  config: ProjectConfig,
  { allTestsPassed }: { allTestsPassed: boolean },
): string {
  const { source, crash, signature, fingerprint } = failure;
  const deliberate = allTestsPassed && source === 'core' && !crash?.hang;
  const binary = deliberate && crash?.binary ? `${baseName(crash.binary)}: ` : '';
  const verdict = deliberate
    ? ['ignore: true  # only if a passing test causes this crash on purpose']
    : ["# issue: '#123'", '# flaky: true  # or fixed-in: 1.2.3; with neither, it is known and still blocks'];
  const lines = [
    `title: ${scalar(clip(`${binary}${signature}`, TITLE_CHARS) || 'untitled')}`,
    ...verdict,
    'match:',
    ...[...readableConditions(failure, config), `fingerprint: ${fingerprint}`].map((line) => `  ${line}`),
  ];
  return `rules:\n  - id: ${scalar(idOf(failure))}\n${lines.map((line) => `    ${line}\n`).join('')}`;
}
