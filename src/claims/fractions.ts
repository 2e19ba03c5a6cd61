/** Fractions: 1/5, ½, 1 1/2, 五分の一, "a fifth", "two and a half". */
import { NUMERAL, readNumeral } from './numerals';

export interface Fraction {
  start: number;
  end: number;
  value: number;
  /** It has a whole number before it, and so is an amount and no share. */
  isMixed: boolean;
  /** It may be separate numbers: the date or score 3/4, "a fifth attempt", 30分の2コマ. */
  isDoubtful: boolean;
}

const SMALL = String.raw`\d\d?|[一二三四五六七八九十]{1,3}`;
const WHOLE_NUMBER = String.raw`(?<![\d/.,:])(?<ones>\d{1,3})`;
/** After a whole number, any other fraction is more likely a date. */
const COMMON = '1/[2348]|2/3|3/[48]|[57]/8';

type Groups = Partial<Record<'ones' | 'part' | 'whole' | 'glyph' | 'plural', string>>;

const valueOf = (word = ''): number =>
  /^an?$/i.test(word) ? 1 : /^quarter$/i.test(word) ? 4 : /^half$/i.test(word) ? 2 : readNumeral(word).value;

const isInDigits = (numeral = ''): boolean => /\d/.test(numeral);

/** 分 is also a minute, as in 5分の一休み and 30分の2コマ. */
const mayBeMinutes = ({ part, whole }: Groups, after: string): boolean =>
  isInDigits(part) !== isInDigits(whole) ||
  valueOf(part) >= valueOf(whole) ||
  (valueOf(whole) >= 10 && /^[回本人つ日枠ァ-ヴ]/.test(after));

const FORMS: [pattern: RegExp, isDoubtful: (groups: Groups, after: string) => boolean][] = [
  [
    new RegExp(
      String.raw`(?:${WHOLE_NUMBER}[ -](?=(?:${COMMON})(?!\d)))?(?<![\d/.])(?<part>\d\d?)[/⁄](?<whole>[1-9]\d?|0[1-9])(?![\d/])`,
      'g',
    ),
    ({ ones }, after) => !ones || !/^[ -]?(?:[a-z]|時間|分|カップ)/.test(after),
  ],
  [new RegExp(`(?:${WHOLE_NUMBER} ?)?(?<glyph>[¼-¾⅐-⅞])`, 'g'), () => false],
  [new RegExp(String.raw`(?<![\d百千])(?<whole>${SMALL})分の(?<part>${SMALL})(?![\d百千])`, 'g'), mayBeMinutes],
  [
    /\b(?<part>an?|one|two|three|four|five|six|seven|eight|nine)[- ](?<whole>third|quarter|(?:four|fif|six|seven|eigh|nin|ten|twentie)th)(?<plural>s)?\b/gi,
    ({ whole = '', plural }) => !plural || /quarter/i.test(whole),
  ],
];
const AND_A_HALF = new RegExp(String.raw`(?<ones>${NUMERAL})[ -]and[ -](?<part>a)[ -](?<whole>half)\b`, 'gi');

export function fractionsIn(text: string): Fraction[] {
  // Looking for every numeral a second time is slow.
  const forms: typeof FORMS = /and.a.half/i.test(text) ? [...FORMS, [AND_A_HALF, () => false]] : FORMS;
  return forms.flatMap(([pattern, isDoubtful]) =>
    [...text.matchAll(pattern)].map(({ 0: written, index, groups = {} }) => {
      const { ones, glyph }: Groups = groups;
      const [part, whole] = glyph ? glyph.normalize('NFKC').split('⁄') : [groups.part, groups.whole];
      const end = index + written.length;
      return {
        start: index,
        end,
        value: valueOf(ones) + valueOf(part) / valueOf(whole),
        isMixed: ones !== undefined,
        isDoubtful: isDoubtful(groups, text.slice(end, end + 4)),
      };
    }),
  );
}

const OUT_OF = [
  new RegExp(
    String.raw`(?<![\d.,])(?<part>\d{1,4}|\b[a-z]{3,5}) (?:in|of|out of) (?<whole>\d{1,4}|[a-z]{3,6})\b`,
    'gi',
  ),
  new RegExp(
    String.raw`(?<![\d.,])(?<whole>\d{1,4}|${SMALL})[人名件回個](?:に|中|のうち)(?<part>\d{1,4}|${SMALL})`,
    'g',
  ),
];

/** The fractions that a text gives by counting: "one in three", 12人中8人. */
export const ratiosIn = (text: string): number[] =>
  OUT_OF.flatMap((pattern) => [...text.matchAll(pattern)])
    .map(({ groups }) => valueOf(groups?.part) / valueOf(groups?.whole))
    .filter((ratio) => ratio > 0 && ratio < 1);
