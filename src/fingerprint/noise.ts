// The masks are part of the v1 fingerprint. A project adds its own with `masks`.

/** Stands for whatever differs between two runs of one failure. */
export const NOISE = '#';

const MAX_LINE_LENGTH = 2000;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const DAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const UNIT =
  '(?:(?:nano|micro|milli)?sec(?:ond)?s?|millis|micros|nanos|min(?:ute)?s?|hours?|days?|[nuµμm]?s|[kKMGT]i?[Bb]|bytes?)';

/** Noise that holds letters and no digit, or whose extent the word masks below would not see. In order. */
const SPANS: readonly RegExp[] = [
  new RegExp(`\\b${DAY}(?:${MONTH} {1,2}\\d{1,2}|\\d{1,2}[ -]${MONTH})\\b`, 'g'),
  /(?<=:\d\d(?:\.\d{1,9})?)(?: [+-]\d{4})?(?: (?:[AP]M|UTC|GMT|[A-Z]{1,2}[SDE]T)\b){1,2}/g,
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi,
  /(?<![\w:])(?:(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}|(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4})(?:%\w+)?(?!\w)/gi,
  /(?<=:\/\/)[^\s/'"<>)\]]+/g,
  /\blocalhost\b|(?<![\w.-])[a-z][\w-]{0,62}(?:\.[\w-]{1,63}){0,6}(?=:\d{4,5}\b)(?<!\.[a-z]{1,2}|\.(?:cpp|java|scala))/gi,
  // In markup and selectors, an id is a name from the source.
  /(?<=(?:\b|_)(?:id|uuid|uid|token|host|hostname|seed|nonce)(?:=|: )['"]?)(?<!(?:<(?:a|button|div|form|input|label|li|select|span|textarea) [^<>]{0,200}|\[(?:data-[a-z-]{0,40})?)id=['"])[\w.-]+/gi,
  new RegExp(`(?<=\\d) ?${UNIT}(?![\\w])`, 'gi'),
];

/** Windows has its own words for the errors of a socket. */
const ON_WINDOWS: readonly (readonly [RegExp, string])[] = [
  [/Only one usage of each socket address \S+ \S+ is normally permitted/, 'Address already in use'],
  [/An existing connection was forcibly closed by the remote host/, 'Connection reset by peer'],
  [/No connection could be made because the target machine actively refused it/, 'Connection refused'],
];
const WINDOWS_CLUE = /Only one usage|forcibly closed|actively refused/;

const PATH = /(?<![\w#/\\.:~@+-])(?:[A-Za-z]:|file:\/\/#?|[\w.~@+-]*)(?:[/\\]{1,2}[\w#.~@+-]+)+[/\\]?/g;
const TEMPORARY = /^\.?te?mp|[/\\](?:te?mp|T)[/\\]+[^/\\.]+$/i;
const WORD = /[A-Za-z0-9]+/g;
/** Names whose digits mean something: widths, algorithms, and the codes of compilers and databases. */
const NUMBERED_NAME =
  /^(?:(?:u?int|float|[iuf]|utf|sha|md|crc|base|ipv|x)(?:4|5|6|8|16|32|64|86|128|256|512)|[A-Z]{1,4}\d{4})$/;
const RANDOM_LETTERS = /^(?:[a-f]{6,}|[A-F]{6,}|(?!https)[bcdfghj-np-tv-xz]{5,}|tmp[a-z]{6,})$/;
const NOISE_RUN = /[-+]?#(?:(?:[-+.:,/_%@ [\]]|#){0,4}#)*/g;

/** A path is its last name, since the folders are the machine's. That name goes too if it is a temporary one. */
function maskPath(path: string): string {
  const names = path.split(/[/\\]+/).filter(Boolean);
  const last = names.at(-1) ?? '';
  const relative = /^\w/.test(path) && !path.includes(':');
  if (relative && !last.includes('.')) return /\d/.test(path) ? NOISE : path;
  return TEMPORARY.test(last) || TEMPORARY.test(path.replace(/[/\\]$/, '')) ? NOISE : last;
}

function maskWord(word: string): string {
  if (/\d/.test(word)) return NUMBERED_NAME.test(word) && !/^[A-F\d]{6,}$|^f\d+$/.test(word) ? word : NOISE;
  return word.length >= 5 && RANDOM_LETTERS.test(word) ? NOISE : word;
}

function inPosixWords(text: string): string {
  return ON_WINDOWS.reduce(
    (said, [windows, posix]) => said.replace(windows, posix),
    text.replace('[WinError ', '[Errno '),
  );
}

/** One line without addresses, ports, ids, times, durations, folders or numbers. */
export function maskNoise(line: string, projectMasks: readonly RegExp[] = []): string {
  let text = line.slice(0, MAX_LINE_LENGTH);
  for (const mask of projectMasks) text = text.replace(mask, NOISE);
  if (WINDOWS_CLUE.test(text)) text = inPosixWords(text);
  for (const span of SPANS) text = text.replace(span, NOISE);
  if (/[/\\]/.test(text)) text = text.replace(PATH, maskPath);
  return text
    .replace(/\btmp\w{6,}/g, NOISE)
    .replace(WORD, maskWord)
    .replace(/\s+/g, ' ')
    .replace(/\[[:#]+\](?=:#)|(?<![\w#])::#/g, NOISE)
    .replace(NOISE_RUN, NOISE)
    .replace(/["`‘’“”]/g, "'")
    .trim();
}
