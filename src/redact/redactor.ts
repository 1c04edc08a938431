import { messageOf, UsageError } from '../model/errors.js';
import { escapeRegExp } from '../model/text.js';
import { CUT_TOKEN, HINT, PRIVATE_KEY, SECRETS_IN_CONTEXT, TOKEN_SHAPES } from './shapes.js';

export type Redact = (text: string) => string;

export interface RedactorOptions {
  /** Default: this process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
  secrets?: readonly string[];
  /** Regular expressions. */
  patterns?: readonly string[];
}

const MASK = '***';
/** Shorter values, such as `true`, would be found all over ordinary text. */
const MIN_GIVEN_LENGTH = 4;
const MIN_GUESSED_LENGTH = 8;

const SECRET_NAME =
  /TOKEN(?!IZ)|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|CONNECTION_?STRING|[_-](?:KEY|PASS|PWD)(?:$|[_-])|(?:^|[_-])(?:PAT|AUTH)(?:$|[_-])/i;
const NAMES_A_PLACE_OR_SETTING = /[_-](?:FILE|PATH|DIR|URL|SOCK|NAME|TYPE|SCHEME|METHOD|ENABLED)$/i;

function secretsOf(env: NonNullable<RedactorOptions['env']>): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    value.length >= MIN_GUESSED_LENGTH && SECRET_NAME.test(name) && !NAMES_A_PLACE_OR_SETTING.test(name) ? [value] : [],
  );
}

/** The ways in which programs print a secret: whole, a line at a time, in JSON, in a URL or in a header. */
function spellings(secret: string): string[] {
  const lines = secret.split(/\r?\n/).map((line) => line.trim());
  const base64 = (text: string): string => Buffer.from(text).toString('base64').replace(/=+$/, '');
  return [
    secret,
    ...lines.filter((line) => line.length >= MIN_GUESSED_LENGTH),
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(Buffer.from(secret).toString()),
    ...[secret, `:${secret}`, `x-access-token:${secret}`].map(base64),
  ];
}

/** A text that was shortened before it came here may end in the first part of a secret. */
function maskCutSecrets(text: string, secrets: readonly string[]): string {
  const maskEnd = (piece: string): string => {
    for (const secret of secrets) {
      const start = piece.lastIndexOf(secret.slice(0, MIN_GIVEN_LENGTH));
      if (start >= 0 && secret.startsWith(piece.slice(start))) return piece.slice(0, start) + MASK;
    }
    return piece;
  };
  const pieces = text.replace(CUT_TOKEN, MASK).split('…');
  return [...pieces.slice(0, -1).map(maskEnd), pieces.at(-1)].join('…');
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'g');
  } catch (error) {
    throw new UsageError(`redact: ${messageOf(error)}. Write a JavaScript regular expression.`);
  }
}

export function createRedactor({ env = process.env, secrets = [], patterns = [] }: RedactorOptions = {}): Redact {
  const given = secrets.map((secret) => secret.trim()).filter((secret) => secret.length >= MIN_GIVEN_LENGTH);
  // Longest first, so that a secret that begins with another is masked whole.
  const values = [...new Set([...given, ...secretsOf(env)].flatMap(spellings))].sort((a, b) => b.length - a.length);
  const shapes = new RegExp(TOKEN_SHAPES.map((shape) => shape.source).join('|'), 'g');
  const literals = values.length > 0 ? [new RegExp(values.map(escapeRegExp).join('|'), 'g')] : [];
  const own = [...literals, ...patterns.map(compile)];
  return (text) => {
    const suspect = HINT.test(text);
    let result = suspect ? text.replace(PRIVATE_KEY, MASK) : text;
    for (const pattern of own) result = result.replace(pattern, (found) => found && MASK);
    if (!suspect) return result;
    result = result.replace(shapes, MASK);
    for (const pattern of SECRETS_IN_CONTEXT) result = result.replace(pattern, `$1${MASK}`);
    return result.includes('…') ? maskCutSecrets(result, values) : result;
  };
}

/** Fields that programs compare and that hold no outside text. A secret such as `flaky` must not corrupt them. */
const FIXED_FIELDS = new Set([
  'verdict',
  'basis',
  'source',
  'kind',
  'fingerprint',
  'cause',
  'rulesDigest',
  'failOn',
  'event',
  'time',
  'commit',
  'level',
  'conclusion',
]);

/** Plain data with every string redacted. `value` itself is left as it is. */
export function redactDeep<Value>(value: Value, redact: Redact): Value {
  // Frames repeat the same few names thousands of times.
  const seen = new Map<string, string>();
  const copy = (item: unknown): unknown => {
    if (typeof item === 'string') {
      let redacted = seen.get(item);
      if (redacted === undefined) {
        redacted = redact(item);
        seen.set(item, redacted);
      }
      return redacted;
    }
    if (item === null || typeof item !== 'object') return item;
    if (Array.isArray(item)) return item.map(copy);
    // Copied only if something in it changes, which is rare.
    let fields = item as Record<string, unknown>;
    for (const key in fields) {
      const value = FIXED_FIELDS.has(key) ? fields[key] : copy(fields[key]);
      if (value !== fields[key]) fields = { ...fields, [key]: value };
    }
    return fields;
  };
  return copy(value) as Value;
}
