// Numbers are noise, except those that name an outcome: status 503 and status 401 are two causes. An error
// number that comes with its text, as in `[Errno 98] Address already in use`, is noise: it differs between systems.

const HTTP_STATUS = /^(?:20[0-46]|30[1-478]|40[0-689]|41[0-35]|42[29]|50[0-4])$/;
const NOT_AN_AMOUNT = '(?![\\w]|[.:,-]\\d| ?(?:[nuµm]?s|sec\\w*|milli\\w*|min\\w*|bytes?|[KMG]i?B)\\b)';
const AFTER_LABEL = new RegExp(
  '(?:(?:\\b|_)(?:status(?:_?code)?|(?:exit|error|return|response)_?code|(?<!Os \\{ )code|(?<!\\[)errno|signal|sqlstate|rc|' +
    `http(?: error|/[\\d.]+)?|exited(?: with)?|exit value)(?: (?:was|is|of))?[ :=('"<[]{1,4}|(?<!os )\\berror[ =])(-?\\d{1,5})${NOT_AN_AMOUNT}`,
  'gi',
);
const WITH_PHRASE =
  /(?<![\w.:-])([45]\d\d)[ :(-]{1,3}(?:Bad|Unauth|Forbid|Not |Conflict|Gone|Too Many|Internal|Service|Gateway|Client|Server|Request|Method|Unproc)/gi;
const ANSWERED = new RegExp(
  `\\b(?:returned|respon\\w+|replied|answered)(?: with| an?)?:? ([45]\\d\\d)${NOT_AN_AMOUNT}`,
  'gi',
);
/** Where a status stands with no label. After a noun, as in `job 503`, the number is an id. */
const UNLABELLED = new RegExp(
  `(?:^|(?<!\\w)[([]|(?<!\\b(?:id|pid|port|line|size|count|index)): |\\b(?:with|got|received|was)(?: an?)? )([45]\\d\\d)${NOT_AN_AMOUNT}(?! [a-z]+s\\b)`,
  'i',
);
const NUMBER = /(?<![\w.:/-]|\bline )\d+(?![\w/]|[.:]\d)/g;
/** Tcl's `[status node field]` reads a counter. */
const ABOUT_CODES = /(?<!\[)status|(?:exit|return|error)_?code|(?<!\[)errno/i;
/** Spares most messages the patterns above. */
const MAY_HOLD_CODE = /status|code|err|signal|sqlstate|rc\b|http|exit|\b(?:20[0-6]|30[1-8]|4[0-2]\d|50[0-4])\b/i;
const NAMED_NUMBER = /(?:\b|_)(?:id|stream|node|shard|job|rank|port|pid|attempt|index)[ =]\d+/gi;
const COMPARISON = /expect|assert|want|actual|got|[!=]=|equal/i;

/** The statuses, exit codes and error numbers in a message, sorted. `statement` is the failing line of source. */
export function statusCodes(message: string, statement: string): string[] {
  if (!MAY_HOLD_CODE.test(message) && !ABOUT_CODES.test(statement)) return [];
  const codes = new Set<string>();
  for (const pattern of [AFTER_LABEL, WITH_PHRASE, ANSWERED]) {
    for (const match of message.matchAll(pattern)) codes.add(match[1] ?? '');
  }
  const numbers = [...new Set(message.match(NUMBER))];
  const unlabelled = UNLABELLED.exec(message)?.[1] ?? '';
  if (numbers.length === 1 && HTTP_STATUS.test(unlabelled)) codes.add(unlabelled);
  if (COMPARISON.test(message)) {
    const statuses = numbers.filter((number) => HTTP_STATUS.test(number));
    const aboutCodes = ABOUT_CODES.test(`${statement} ${message}`);
    if (statuses.length > 1 && (aboutCodes || statuses.length === numbers.length)) {
      for (const status of statuses) codes.add(status);
    } else if (aboutCodes && numbers.length <= 2) {
      for (const number of new Set(message.replace(NAMED_NUMBER, '').match(NUMBER)))
        if (number.length <= 3) codes.add(number);
    }
  }
  return [...codes].sort();
}
