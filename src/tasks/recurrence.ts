/** The next occurrence of a repeating task, by the rules that the Tasks plugin documents. Days are `YYYY-MM-DD`. */
import { RRule, type Options } from 'rrule';
import { tryOr } from '../platform/errors';

const DAY_MS = 86_400_000;
/** The library reads as much of a rule as it understands, and would take "every other week" for something else. */
const WORD = new RegExp(
  '^(?:every|on|the|and|in|last|first|second|third|\\d{1,3}(?:st|nd|rd|th)?|(?:day|weekday|week|month|year)s?|' +
    '(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)$',
);

/** In UTC, where every day is as long as the next. */
const timeOf = (day: string): number => Date.parse(`${day}T00:00:00Z`);
const dayAt = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const isDay = (text: string): boolean => !Number.isNaN(timeOf(text)) && dayAt(timeOf(text)) === text;

/** `day` moved as far as `to` lies from `from`. */
export const shifted = (day: string, from: string, to: string): string =>
  dayAt(timeOf(day) + timeOf(to) - timeOf(from));

/** A month after 31 January is the last day of February, where the library would skip to March. */
function monthsAfter(day: string, months: number): string {
  const date = new Date(timeOf(day));
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  return dayAt(Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** The library would search for eight thousand years for "every February on the 30th". */
function namesNoDay({ bymonth, bymonthday }: Partial<Options>): boolean {
  const longest = Math.max(...[bymonth ?? 1].flat().map((month) => new Date(Date.UTC(2000, month, 0)).getUTCDate()));
  return [bymonthday ?? 1].flat().every((date) => Math.abs(date) > longest);
}

/** The first day after `day` on which the rule falls. Null when the rule cannot be read, or never falls again. */
export function nextDay(rule: string, day: string): string | null {
  const words = rule.toLowerCase().match(/[^\s,!]+/g) ?? [];
  const options = words.every((word) => WORD.test(word)) ? tryOr(null, () => RRule.parseText(rule)) : null;
  if (options?.freq === undefined || options.interval === 0 || namesNoDay(options)) return null;
  const { freq, interval = 1, ...conditions } = options;
  const months = freq === RRule.MONTHLY ? 1 : freq === RRule.YEARLY ? 12 : 0;
  if (months && Object.keys(conditions).length === 0) return monthsAfter(day, months * interval);
  const start = timeOf(day);
  const next = tryOr(null, () =>
    new RRule({ ...options, dtstart: new Date(start) }).after(new Date(start + DAY_MS - 1)),
  );
  return next && dayAt(next.getTime());
}
