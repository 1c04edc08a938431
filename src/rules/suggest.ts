import { projectFrames } from '../fingerprint/frames.js';
import type { ProjectConfig } from '../model/config.js';
import type { IdentifiedFailure } from '../model/failure.js';
import { framesInOrder } from './match/frames.js';

const FRAMES = 2;
const ID_CHARS = 50;
const PLAIN_TITLE = /^[ -~…]{1,200}$/;
/** A name with nothing in it that a compiler numbers or that a rule would take for a wildcard. */
const STEADY_NAME = /^[A-Za-z_][\w.:]{0,200}$/;
const NUMBERED = /\.(?:func)?\d|lambda|::h[0-9a-f]{16}/;
/** Our own words for a step with no known cause, a bare exit code, or make's summary. */
const ONLY_FAILED =
  /^The test step failed|^[^:\n]{0,80}exit(?:ed with)? (?:code|status) '?\d+'?\.?$|^g?make\S{0,8}: \*\*\* \[/i;

function scalar(name: string): string {
  return /^[A-Za-z_][\w.-]*$/.test(name) && !/^(?:true|false|null)$/i.test(name) ? name : `'${name}'`;
}

function steadyNames({ frames }: IdentifiedFailure, config: ProjectConfig): string[] {
  return projectFrames(frames, config)
    .slice(0, FRAMES)
    .flatMap(({ function: name }) => (name && STEADY_NAME.test(name) && !NUMBERED.test(name) ? name : []));
}

/** Without its package, which a report may give and a log may not. */
function shortType({ type }: IdentifiedFailure): string | undefined {
  return type && STEADY_NAME.test(type) ? type.split(/\.|::/).at(-1) : undefined;
}

/** What a reviewer can read of the cause. Failures with one fingerprint agree on it. */
function readableConditions(failure: IdentifiedFailure, names: string[]): string[] {
  const { crash } = failure;
  const type = shortType(failure);
  if (!crash) return type ? [`type: ${scalar(type)}`] : [];
  const lines = crash.hang ? ['hang: true'] : crash.signal ? [`signal: ${scalar(crash.signal)}`] : [];
  if (names.length > 0 && crash.threads.some(({ frames }) => framesInOrder(names, frames))) {
    lines.push(`frames: [${names.map(scalar).join(', ')}]`);
  }
  return lines.length > 0 ? ['crash:', ...lines.map((line) => `  ${line}`)] : [];
}

/** From names in the code alone: words of a message could be a secret, which nothing would recognise once reshaped. */
function idOf(failure: IdentifiedFailure, [innermost = '']: string[]): string {
  const words =
    `${shortType(failure) ?? 'cause'} ${innermost.split(/\.|::/).at(-1)}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `${words.join('-').slice(0, ID_CHARS)}-${failure.fingerprint.slice(3, 9)}`.replace(/^-/, '');
}

/** Only a signature that needs no escape and no cut, so that the report's redaction still finds what it must. */
function titleOf({ signature }: IdentifiedFailure): string[] {
  if (!PLAIN_TITLE.test(signature)) return [];
  if (!signature.includes("'")) return [`title: '${signature}'`];
  return /["\\]/.test(signature) ? [] : [`title: "${signature}"`];
}

/** A step that only says that it failed looks the same whatever broke, so a rule for it would waive any break. */
function showsNoCause({ source, message, unreadable }: IdentifiedFailure): boolean {
  return unreadable !== null || (source === 'job' && ONLY_FAILED.test(message));
}

/** A whole rule file, with one rule that matches `failure` and whatever has its fingerprint. None if it shows no cause. */
export function suggestRule(
  failure: IdentifiedFailure,
  config: ProjectConfig,
  { allTestsPassed }: { allTestsPassed: boolean },
): string | undefined {
  if (showsNoCause(failure)) return undefined;
  const { source, crash, fingerprint } = failure;
  const names = steadyNames(failure, config);
  const deliberate = allTestsPassed && source === 'core' && !crash?.hang;
  const verdict = deliberate
    ? ['ignore: true  # only if a passing test causes this crash on purpose']
    : ["# issue: '#123'", '# flaky: true  # or fixed-in: 1.2.3; with neither, it is known and still blocks'];
  const lines = [
    ...titleOf(failure),
    ...verdict,
    'match:',
    ...[...readableConditions(failure, names), `fingerprint: ${fingerprint}`].map((line) => `  ${line}`),
  ];
  return `rules:\n  - id: ${scalar(idOf(failure, names))}\n${lines.map((line) => `    ${line}\n`).join('')}`;
}
