/** Whether the figures and quotations of a sentence stand in its sources. It says nothing of whether it is true. */
import type { Span } from '../text/span';
import { withCompounds } from './compounds';
import { possibleDates, takeDates, type DateParts } from './dates';
import { agrees, impliedQuantities, quantitiesIn, type Quantity, type WrittenQuantity } from './quantities';
import { missingQuotations } from './quotations';

/** All that the sources can be read to say. They are read generously and the claim strictly, so doubt leaves no mark. */
interface Given {
  dates: DateParts[];
  /** Whether they write a small count. The 4 of "Pi 4A" is none. */
  hasCount: boolean;
  quantities: Quantity[];
  versions: string[];
}

/** Full-width letters and digits as ASCII. No offset changes. */
const narrow = (text: string): string =>
  text.replace(/[\u00a0\u2009\u202f\u3000\uff01-\uff5e\uffe0-\uffe5①-⑨₀-₉⁰-⁹²³¹]/g, (character) =>
    character.normalize('NFKC').charAt(0),
  );

/** Contracts write a sum in kanji that cannot be altered, as in 金参拾八萬円. No offset changes. */
const withUsualKanji = (text: string): string =>
  text.replace(/(?<!持(?=参)|人(?=参))[壱弐参拾萬一二三四五六七八九十百千万億]{2,24}(?=円)/g, (sum) =>
    sum.replace(/[壱弐参拾萬]/g, (formal) => '一二三十万'.charAt('壱弐参拾萬'.indexOf(formal))),
  );

const VERSION = /(?<![\d.])\d{1,4}(?:\.\d{1,5}){2,4}/g;
const LIST_ITEM = /^[\s>]*(?:[-*+]|\d+[.)]) /gm;
const plain = (value: number): Quantity => ({ value, step: 1 });

/** An age, or "five years later", is as good as stated by two years. Among many years, any number would be. */
function yearsBetween(text: string): Quantity[] {
  const years = [...new Set(text.match(/(?<![\d.,])(?:1\d|20)\d\d(?!\d)/g))].map(Number);
  const gaps = years.length > 3 ? [] : years.flatMap((to) => years.map((from) => to - from)).filter((gap) => gap > 0);
  return gaps.map((value) => ({ value, step: 1, unit: { measure: 'months', size: 12 } }));
}

function read(sources: readonly string[]): Given {
  const text = narrow(sources.join('\n').normalize('NFC')).replace(/\*\*|==|[[\]]{2}|\\(?=\W)/g, '');
  const { dates, rest } = takeDates(withUsualKanji(text));
  const certain = dates.flatMap(({ readings }) => readings);
  const found = withCompounds(rest, quantitiesIn(rest), 'source').flatMap((each) => [each, ...(each.parts ?? [])]);
  const written = found.flatMap(({ readings }) => readings);
  const apart = found.filter(({ start, end }) => !/[a-z]/i.test(rest.charAt(start - 1) + rest.charAt(end)));
  const versions = rest.match(VERSION) ?? [];
  const parts = [
    ...certain.flatMap(({ year, day, hour }) => [year, day, hour].filter((part) => part !== undefined)),
    // A ratio or a verse looks like a time.
    ...(text.match(/\d{1,4}(?=:\d\d\b)|(?<=\d:)\d\d\b/g) ?? []).map(Number),
    ...versions.flatMap((version) => [parseInt(version), parseFloat(version)]),
    ...sources.map((source) => source.match(LIST_ITEM)?.length ?? 0).filter((count) => count > 1),
  ];
  return {
    dates: [...certain, ...possibleDates(text)],
    hasCount: apart.some(({ readings }) => readings.some(isCount)),
    quantities: [...written, ...impliedQuantities(text), ...parts.map(plain), ...yearsBetween(text)],
    versions,
  };
}

function hasDate(claimed: DateParts, { dates, quantities }: Given): boolean {
  const { year, month, day, weekday, hour, minute } = claimed;
  if (weekday !== undefined) {
    // Where the source names no weekday, the claim has it from a calendar.
    const named = dates.flatMap((date) => date.weekday ?? []);
    return named.length === 0 || named.includes(weekday);
  }
  if (hour !== undefined) {
    return dates.some((date) => {
      const clock = claimed.eitherHalf || date.eitherHalf ? 12 : 24;
      return date.hour !== undefined && date.hour % clock === hour % clock && date.minute === minute;
    });
  }
  const hasYear = quantities.some(({ value }) => value === year);
  if (month === undefined) return hasYear;
  return dates.some(
    (date) =>
      date.month === month &&
      (day === undefined || date.day === day) &&
      (year === undefined || (date.year === undefined ? hasYear : date.year === year)),
  );
}

const isCount = ({ value, unit }: Quantity): boolean => !unit && Number.isInteger(value) && value >= 2 && value <= 10;

const isGiven = ({ readings, bound }: WrittenQuantity, { quantities }: Given): boolean =>
  readings.some((claimed) => quantities.some((quantity) => agrees(claimed, quantity, bound)));

function hasQuantity(claimed: WrittenQuantity, text: string, given: Given): boolean {
  const { readings, parts } = claimed;
  if (isGiven(claimed, given) || parts?.every((part) => part.idiomatic || isGiven(part, given))) return true;
  // "Three reasons" is the writer's own count, unless the source gives one.
  const isCounted = !/^\d+(?!\d|つ|点|種類)/.test(text) && readings.every(isCount);
  return isCounted && !given.hasCount;
}

function missingFigures(sentence: string, sources: readonly string[]): Span[] {
  const { dates, rest } = takeDates(withUsualKanji(narrow(sentence)));
  const versions = [...rest.matchAll(VERSION)];
  const others = rest.replace(VERSION, (version) => ' '.repeat(version.length));
  const quantities = withCompounds(others, quantitiesIn(others), 'claim').filter(({ idiomatic }) => !idiomatic);
  if (dates.length + versions.length + quantities.length === 0) return [];

  const given = read(sources);
  // A date that is taken for a fraction can have a sign or a unit as well.
  const hasSlashDate = ({ start, end, parts }: WrittenQuantity): boolean =>
    [...others.matchAll(/\b\d\d?\/\d\d?\b/g)].some(
      ({ 0: text, index }) =>
        (parts ? start <= index && index < end : index <= start && end <= index + text.length) &&
        possibleDates(text).some((date) => hasDate(date, given)),
    );
  return [
    ...dates.filter(({ readings }) => !readings.some((date) => hasDate(date, given))),
    ...versions
      .filter(([version]) => !given.versions.includes(version))
      .map(({ 0: version, index }) => ({ start: index, end: index + version.length })),
    ...quantities.filter((each) => !hasQuantity(each, others.slice(each.start), given) && !hasSlashDate(each)),
  ].map(({ start, end }) => [start, end]);
}

/** The numbers, dates, sums of money and quotations of a sentence that no source holds, as the sentence writes them. */
export function missingFrom(sentence: string, sources: readonly string[]): string[] {
  const quotations = missingQuotations(sentence, sources);
  const figures = missingFigures(sentence, sources).filter(
    ([at]) => !quotations.some(([start, end]) => start <= at && at < end),
  );
  const spans = [...quotations, ...figures].sort(([a], [b]) => a - b);
  return [...new Set(spans.map((span) => sentence.slice(...span)))];
}

/** What a file's path says as a source. The number that only puts a folder in order, as in `06. Inbox`, is no figure. */
export const pathAsSource = (path: string): string => path.replace(/(?<=^|\/)\d\d?[-._ ]+(?=[^\d/][^/]*\/)/g, '');
