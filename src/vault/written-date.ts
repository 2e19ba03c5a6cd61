const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const YEAR_FIRST = /(?<!\d)(\d{4})[-/._年] ?(\d{1,2})[-/._月] ?(\d{1,2})(?!\d)/;
const COMPACT = /(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d)/;
const DAY_MONTH = /(?<!\d)(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[ -](?<name>[a-z]{3,9})[.,]?[ -](?<year>\d{4})(?!\d)/;
const MONTH_DAY = /\b(?<name>[a-z]{3,9})\.?[ -](?<day>\d{1,2})(?:st|nd|rd|th)?,?[ -](?<year>\d{4})(?!\d)/;
const YEAR_LAST = /(?<![\d.])(\d{1,2})([-/.])(\d{1,2})\2((?:19|20)\d\d)(?!\d)/;

/** The year, month and day of each spelling that the text holds, the surest first. */
function* readings(text: string): Generator<number[]> {
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst) yield yearFirst.slice(1).map(Number);
  for (const pattern of [DAY_MONTH, MONTH_DAY]) {
    const { year, name, day } = pattern.exec(text)?.groups ?? {};
    if (name) yield [Number(year), MONTHS.findIndex((month) => month.startsWith(name)) + 1, Number(day)];
  }
  const [, first = 0, , second = 0, year = 0] = YEAR_LAST.exec(text)?.map(Number) ?? [];
  if (first > 12 || second > 12 || first === second) yield [year, Math.min(first, second), Math.max(first, second)];
}

/** As `YYYY-MM-DD`. One such as 01/02/2026 is not read, since it could be either of two days. */
export function dateIn(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  for (const [year = 0, month = 0, day = 0] of readings(String(value).normalize('NFKC').toLowerCase()))
    if (month >= 1 && month <= 12 && day >= 1 && day <= 31)
      return [year, month, day].map((part, at) => String(part).padStart(at ? 2 : 4, '0')).join('-');
  return undefined;
}

export const isAmbiguousDate = (value: unknown): boolean =>
  typeof value === 'string' && YEAR_LAST.test(value.normalize('NFKC')) && !dateIn(value);
