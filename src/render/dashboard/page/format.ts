export const DAY_MS = 86_400_000;

const DATE = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });

export function number(amount: number): string {
  return amount.toLocaleString('en-GB');
}

export function plural(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function date(time: number | null): string {
  return time === null ? '–' : DATE.format(time);
}

export function dateAndTime(time: number | null): string {
  return time === null ? '–' : new Date(time).toISOString().slice(0, -8).replace('T', ' ');
}

export function dayRange(first: number, last: number): string {
  return first === last ? date(first * DAY_MS) : `${date(first * DAY_MS)} – ${date(last * DAY_MS)}`;
}
