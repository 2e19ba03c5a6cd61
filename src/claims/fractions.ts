/** Shares that are written as fractions: 1/5, 五分の一, "a fifth", "three quarters". */
import { readNumeral } from './numerals';

const SMALL = String.raw`\d\d?|[一二三四五六七八九十]{1,3}`;
const FRACTIONS = [
  /(?<![\d/.])(?<part>\d\d?)\/(?<whole>\d\d?)(?![\d/])/g,
  new RegExp(String.raw`(?<!\d)(?<whole>${SMALL})分の(?<part>${SMALL})`, 'g'),
  /\b(?<part>an?|one|two|three|four|five|six|seven|eight|nine)[- ](?<whole>third|quarter|(?:four|fif|six|seven|eigh|nin|ten|twentie)th)s?\b/gi,
];

const valueOf = (word = ''): number =>
  /^an?$/i.test(word) ? 1 : /^quarter$/i.test(word) ? 4 : readNumeral(word).value;

export const fractionsIn = (text: string): { start: number; end: number; percent: number }[] =>
  FRACTIONS.flatMap((pattern) => [...text.matchAll(pattern)]).map(({ 0: written, index, groups }) => ({
    start: index,
    end: index + written.length,
    percent: (100 * valueOf(groups?.part)) / valueOf(groups?.whole),
  }));
