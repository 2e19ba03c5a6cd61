/** Numbers as they are written: in digits, in kanji, in English words, or in a mixture. */

const KANJI_DIGITS = '〇一二三四五六七八九';
const ONES = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const ORDINALS = `zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
  fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const WORDS = new Map([
  ...[ONES, ORDINALS].flatMap((words) => words.map((word, value) => [word, value] as const)),
  ...TENS.map((word, at) => [word, 20 + 10 * at] as const),
  ['thirtieth', 30],
]);

const SCALES = new Map(
  Object.entries({
    ...{ 十: 10, 百: 100, 千: 1e3, 万: 1e4, 億: 1e8, 兆: 1e12 },
    ...{ dozen: 12, hundred: 100, thousand: 1e3, lakh: 1e5, million: 1e6, crore: 1e7, billion: 1e9, trillion: 1e12 },
    ...{ k: 1e3, m: 1e6, mn: 1e6, b: 1e9, bn: 1e9 },
  }),
);

const DIGITS = String.raw`(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,2}(?:,\d\d){1,3},\d{3}|\d{1,30})(?:\.\d+)?|(?<![\w.)])\.\d+`;
export const SCALE_WORD = '(?:dozen|hundred|thousand|lakh|million|crore|billion|trillion)';
const BELOW_100 = String.raw`(?:(?:${TENS.join('|')})[- ](?:${[...ONES.slice(1, 10), ...ORDINALS.slice(1, 10)].join('|')})|${[...WORDS.keys()].join('|')})\b`;
const IN_WORDS = String.raw`\b(?:${BELOW_100}|a(?= ${SCALE_WORD}\b))(?:[- ]${SCALE_WORD}\b(?:(?: and)? ${BELOW_100})?){0,6}`;
const KANJI = `[${KANJI_DIGITS}]{1,12}`;
const IN_KANJI = `(?:(?:(?:${DIGITS}|${KANJI}) ?)?[十百千万億兆]){1,12}(?:${DIGITS}|${KANJI})?`;
/** 一・二 is 1.2, while 七・五・三 is a list. */
const WHOLE = `[${KANJI_DIGITS}十百千]`;
const KANJI_DECIMAL = `(?<!${WHOLE}・?)${WHOLE}{1,12}・${KANJI}(?!・?${WHOLE})[万億兆]?`;
/** 点 also counts items and scores, so it is a decimal point only before a unit. */
const SPOKEN_DECIMAL = `(?:零|${WHOLE}{1,12})点${KANJI}(?=[%倍度秒]|時間|パーセント|キロ|メートル|センチ|グラム|リットル)`;

/** A pattern's source, to be matched without regard to case. */
export const NUMERAL = String.raw`${KANJI_DECIMAL}|${SPOKEN_DECIMAL}|${IN_KANJI}|(?:${DIGITS})(?:[- ]?${SCALE_WORD}\b|(?:k|[mb]n?)\b)?|${KANJI}|${IN_WORDS}`;

export interface Numeral {
  value: number;
  /** What its last written digit counts: 0.1 for `2.5`, and 100,000 for `2.5 million`. */
  step: number;
}

export function readNumeral(written: string): Numeral {
  const plain = written
    .toLowerCase()
    .replaceAll(',', '')
    .replace(/零?[・点]/, '.')
    .replace(/[〇一二三四五六七八九]/g, (digit) => String(KANJI_DIGITS.indexOf(digit)));
  let terms: number[] = [];
  let open: number | undefined;
  let step = 1;
  for (const token of plain.match(/[\d.]+|[a-z]+|\p{sc=Han}/gu) ?? []) {
    const scale = SCALES.get(token);
    if (scale) {
      // A scale multiplies all that is smaller before it: 三千五百万, "two hundred thousand".
      const smaller = [...terms.filter((term) => term < scale), ...(open === undefined ? [] : [open])];
      terms = [...terms.filter((term) => term >= scale), (smaller.length > 0 ? sum(smaller) : 1) * scale];
      open = undefined;
      step *= scale;
    } else if (token !== 'a' && token !== 'and') {
      open = (open ?? 0) + (WORDS.get(token) ?? Number(token));
      step = 10 ** -(token.split('.')[1]?.length ?? 0);
    }
  }
  return { value: sum(terms) + (open ?? 0), step };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
