import { readNumeral } from './numerals';

/** Only what is written is set. `hour` is as on a 24-hour clock, unless `eitherHalf` says that the text leaves it open. */
export interface DateParts {
  year?: number;
  month?: number;
  day?: number;
  weekday?: number;
  hour?: number;
  minute?: number;
  eitherHalf?: boolean;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const KANJI_WEEKDAYS = '日月火水木金土';
/** The year before the first of each. */
const ERAS: Record<string, number> = {
  明治: 1867,
  大正: 1911,
  昭和: 1925,
  平成: 1988,
  令和: 2018,
  S: 1925,
  H: 1988,
  R: 2018,
};

const MONTH = String.raw`\b(${MONTHS.join('|')}|(?:${MONTHS.map((name) => name.slice(0, 3)).join('|')}|Sept)\.?)(?![a-z])`;
const DAY = String.raw`(?<![\d.,])(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d|%)`;
const THROUGH = String.raw`(?: ?[-–—] ?| (?:to|and|through) )`;
const YEAR = String.raw`(?:,? (?:of )?([12]\d{3})\b)?`;
const ERA = `(${Object.keys(ERAS).join('|').replace(/[A-Z]/g, '\\b$&')})`;
const SMALL = '([0-9〇一二三四五六七八九十]{1,4}) ?';

type Groups = (string | undefined)[];
type Form = [pattern: RegExp, read: (groups: Groups) => DateParts[], isRange?: true];

const number = (text?: string): number | undefined => (text ? readNumeral(text).value : undefined);
const monthOf = (name = ''): number =>
  1 + MONTHS.findIndex((month) => month.toLowerCase().startsWith(name.slice(0, 3).toLowerCase()));
const date = (year?: string, month?: string, day?: string): DateParts => ({
  year: number(year),
  month: /^[a-z]/i.test(month ?? '') ? monthOf(month) : number(month),
  day: number(day),
});
const days = (year?: string, month?: string, ...each: Groups): DateParts[] =>
  each.filter(Boolean).map((day) => date(year, month, day));

const inEra = ([era = '', year, month, day]: Groups): DateParts[] => [
  { ...date(undefined, month, day), year: (ERAS[era] ?? 0) + (number(year) ?? 1) },
];

function time(hours?: string, minutes?: string, half?: string): DateParts[] {
  const hour = number(hours) ?? 0;
  const minute = minutes === '半' ? 30 : (number(minutes) ?? 0);
  if (!half) return [{ hour, minute, eitherHalf: hour <= 12 && !hours?.startsWith('0') }];
  return [{ hour: (hour % 12) + (/^p|午後|夕方|夜/i.test(half) ? 12 : 0), minute }];
}

const form = (source: string, flags = ''): RegExp => new RegExp(source, `g${flags}`);

/** In the order in which they claim text. A form gives each way to read it or, for a range, both ends. */
const FORMS: Form[] = [
  [/(?<![\d.])([12]\d{3})([-/._])(\d\d?)\2(\d\d?)(?!\d)/g, ([y, , m, d]) => [date(y, m, d)]],
  [/(?<![\d.])(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?!\d)/g, ([a, , b, y]) => [date(y, a, b), date(y, b, a)]],
  [form(`${ERA}(?:元|${SMALL})年(?:${SMALL}月(?:${SMALL}日)?)?`), inEra],
  [
    form(`(?:([12一二][0-9〇一二三四五六七八九]{3}) ?年の? ?)?(?<![0-9])${SMALL}月(?!曜) ?(?:${SMALL}日)?`),
    ([y, m, d]) => [date(y, m, d)],
  ],
  [
    form(`(?:${DAY}${THROUGH})?${DAY}(?: of)?[ -]${MONTH}${YEAR}`, 'i'),
    ([from, to, m, y]) => (m === 'may' ? [] : days(y, m, from, to)),
    true,
  ],
  [
    form(`${MONTH} (?:the )?${DAY}(?: ?[-–] ?${DAY})?${YEAR}`, 'i'),
    ([m, from, to, y]) => (m === 'may' ? [] : days(y, m, from, to)),
    true,
  ],
  [form(String.raw`${MONTH},? (?:of )?([12]\d{3})\b`, 'i'), ([m, y]) => [date(y, m)]],
  // Alone, a month can as well be a verb or a person.
  [
    form(String.raw`(?<=\b(?:[Ii]n|[Bb]y|[Ss]ince|[Uu]ntil|[Ff]rom|of|early|late|mid|last|next|this)[ -])${MONTH}`),
    ([m]) => [date(undefined, m)],
  ],
  [/\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b/gi, ([h, m, half]) => time(h, m, half)],
  [
    form(
      `(午前|午後|朝|夕方|夜)?(?<![0-9])${SMALL}(?:時(?![間点的代期系])(?:(半)|${SMALL}分)?|:([0-5]\\d)(?::\\d\\d)?(?!\\d))`,
    ),
    ([half, h, thirty, m, colon]) => (!half && h === '一' ? [] : time(h, thirty ?? m ?? colon, half)),
  ],
  [/\bnoon\b|正午/gi, () => [{ hour: 12, minute: 0 }]],
  [form(String.raw`\b(${WEEKDAYS.join('|')})`), ([name = '']) => [{ weekday: WEEKDAYS.indexOf(name) }]],
  [form(`([${KANJI_WEEKDAYS}])曜日?`), ([name = '']) => [{ weekday: KANJI_WEEKDAYS.indexOf(name) }]],
  // As in 2月13日(土), whose date is blanks by now. After a word it is a unit, as in 期間(日).
  [
    form(String.raw`(?<=\d ?| {4})\(([${KANJI_WEEKDAYS}])(?:・?祝)?\)`),
    ([name = '']) => [{ weekday: KANJI_WEEKDAYS.indexOf(name) }],
  ],
];

/** What is a date only perhaps: enough to bear a claim out, and too little to hold one to. */
const LOOSE_FORMS: Form[] = [
  [/(?<![\d/])(\d\d?)\/(\d\d?)(?!\d)/g, ([a, b]) => [date(undefined, a, b), date(undefined, b, a)]],
  [/\b(\d\d?)\/(\d\d?)\/(\d\d)\b/g, ([a, b, c]) => [date(`20${c}`, a, b), date(`20${c}`, b, a), date(`20${a}`, b, c)]],
  [/(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)/g, ([y, m, d]) => [date(y, m, d)]],
  // R8.4.1 may as well be a version.
  [form(String.raw`${ERA}(\d\d?)[./](\d\d?)[./](\d\d?)`), inEra],
  // A file's name cannot hold a colon.
  [/(?<=[12]\d{3}-?\d\d-?\d\d[ T_]?)(\d\d)[-.]?([0-5]\d)/g, ([h, m]) => time(h, m)],
  [/(?<!\d)([12]\d{3})[-/.](\d\d?)(?!\d)/g, ([y, m]) => [date(y, m)]],
  [form(`${SMALL}月[^月。\\n]{1,12}?${SMALL}日`), ([m, d]) => [date(undefined, m, d)]],
  [form(`${SMALL}月${SMALL}日[^月。\\n]{1,8}?${SMALL}日`), ([m, , d]) => [date(undefined, m, d)]],
  [form(MONTH, 'i'), ([m]) => (m === 'may' ? [] : [date(undefined, m)])],
  [/(?:\bat (\d\d?)\b|\b(\d\d?)(?= o'clock| ?[-–~〜] ?\d\d?(?: ?[ap]m|時)))/gi, ([a, b]) => time(a ?? b)],
  [
    form(String.raw`\b(${WEEKDAYS.map((name) => name.slice(0, 3)).join('|')})\b`),
    ([name = '']) => [{ weekday: WEEKDAYS.findIndex((day) => day.startsWith(name)) }],
  ],
];

const isPossible = ({ month = 1, day = 1, hour = 0, minute = 0 }: DateParts): boolean =>
  month >= 1 && month <= 12 && day >= 1 && day <= 31 && hour <= 29 && minute < 60;

export interface WrittenDate {
  start: number;
  end: number;
  readings: DateParts[];
}

/** The dates and times of a text, and the text with blanks in their place. */
export function takeDates(text: string): { dates: WrittenDate[]; rest: string } {
  const dates: WrittenDate[] = [];
  let rest = text;
  for (const [pattern, read, isRange] of FORMS) {
    rest = rest.replace(pattern, (whole: string, ...more: unknown[]) => {
      const start = more.at(-2) as number;
      const found = read(more.slice(0, -2) as Groups).filter(isPossible);
      if (found.length === 0) return whole;
      for (const readings of isRange ? found.map((end) => [end]) : [found])
        dates.push({ start, end: start + whole.trimEnd().length, readings });
      return ' '.repeat(whole.length);
    });
  }
  return { dates, rest };
}

export const possibleDates = (text: string): DateParts[] =>
  LOOSE_FORMS.flatMap(([pattern, read]) => [...text.matchAll(pattern)].flatMap((match) => read(match.slice(1)))).filter(
    isPossible,
  );
