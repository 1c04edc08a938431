import { DAY_MS } from '../../model/time.js';

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
/** A stamp is looked for this far into a line, behind a level or a process's name. */
const STAMP_CHARS = 100;

const STAMP = new RegExp(
  String.raw`(?:(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)[T _]` + // ISO 8601, Go
    String.raw`|\b[IWEF](?<glogYear>\d{4})?(?<glogMonth>\d\d)(?<glogDay>\d\d) ` +
    `|(?<monthName>${MONTHS.replace(/...(?!$)/g, '$&|')}) {1,2}(?<syslogDay>\\d\\d?) ` +
    String.raw`|(?<![\d:.]))(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d):(?<second>[0-5]\d|60)(?:[.,](?<fraction>\d{1,9}))?` +
    String.raw`(?!:?\d)(?<zone>Z| UTC\b| ?[+-](?:0\d|1[0-4]):?[0-5]\d\b)?`,
);

function offsetMinutes(zone: string): number {
  const [, sign, hours, minutes] = /([+-])(\d\d):?(\d\d)/.exec(zone) ?? [];
  return sign ? (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) : 0;
}

/**
 * The time of a line's first stamp, in epoch milliseconds. A stamp without a zone is in this machine's; one without a
 * year or a date takes whichever puts it nearest to `near`.
 */
export function timeOfLine(line: string, near: number): number | null {
  const stamp = STAMP.exec(line.slice(0, STAMP_CHARS))?.groups;
  if (!stamp) return null;
  const clock = [stamp.hour, stamp.minute, stamp.second].map(Number) as [number, number, number];
  const milliseconds = Number(`0.${stamp.fraction ?? 0}`) * 1000;
  const on = (year: number, month: number, day: number): number =>
    milliseconds +
    (stamp.zone
      ? Date.UTC(year, month, day, ...clock) - offsetMinutes(stamp.zone) * 60_000
      : new Date(year, month, day, ...clock).getTime());

  const month = stamp.monthName ? MONTHS.indexOf(stamp.monthName) / 3 : Number(stamp.month ?? stamp.glogMonth) - 1;
  const day = Number(stamp.day ?? stamp.glogDay ?? stamp.syslogDay);
  const year = stamp.year ?? stamp.glogYear;
  if (year) return on(Number(year), month, day);
  const candidates = [-1, 0, 1].map((step) => {
    if (!Number.isNaN(day)) return on(new Date(near).getFullYear() + step, month, day);
    const date = new Date(near + step * DAY_MS);
    return on(date.getFullYear(), date.getMonth(), date.getDate());
  });
  return candidates.reduce((best, time) => (Math.abs(time - near) < Math.abs(best - near) ? time : best));
}

/** Null if either line has no stamp. `near` is about when they were written. */
export function secondsBetween(first: string, second: string, near: number): number | null {
  const start = timeOfLine(first, near);
  const end = start === null ? null : timeOfLine(second, start);
  return start === null || end === null ? null : Math.round(end - start) / 1000;
}
