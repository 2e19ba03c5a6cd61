/** Word does not store the number of a clause or list item. It counts them as it draws, and so must we. */
import type { XmlElement } from '@rgrove/parse-xml';
import { childrenOf, prefixed } from './archive';

const ROMAN_DIGITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const AIUEO = 'アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン';
const IROHA = 'イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス';

const roman = (n: number): string | undefined =>
  n > 0 && n < 40 ? 'x'.repeat(n / 10) + ROMAN_DIGITS[n % 10] : undefined;

/** Any other format, and a number that its format has no sign for, is given in digits. */
const FORMATS: Record<string, (n: number) => string | undefined> = {
  none: () => '',
  decimalZero: (n) => String(n).padStart(2, '0'),
  decimalEnclosedCircle: (n) => '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳'[n - 1],
  lowerLetter: (n) => LATIN[n - 1],
  upperLetter: (n) => LATIN[n - 1]?.toUpperCase(),
  lowerRoman: roman,
  upperRoman: (n) => roman(n)?.toUpperCase(),
  aiueo: (n) => AIUEO[n - 1],
  aiueoFullWidth: (n) => AIUEO[n - 1],
  iroha: (n) => IROHA[n - 1],
  irohaFullWidth: (n) => IROHA[n - 1],
};

const valueOf = (parent: XmlElement | undefined, name: string): string | undefined =>
  prefixed(childrenOf(parent, name)[0], 'val');

const childWith = (parent: XmlElement | undefined, name: string, key: string, value: string | undefined) =>
  childrenOf(parent, name).find((child) => prefixed(child, key) === value);

/** Call the result for each item in reading order. It gives the label, such as `2.1` or `第3条`, and '' for a bullet. */
export function listCounter(numbering: XmlElement | undefined): (listId: string, depth: number) => string {
  /** Lists with one definition count on from each other, unless one says where to start. */
  const counters = new Map<XmlElement | undefined, (number | undefined)[]>();
  const begun = new Set<XmlElement>();
  const lists = new Map(childrenOf(numbering, 'num').map((list) => [prefixed(list, 'numId'), list]));
  const definitions = new Map(childrenOf(numbering, 'abstractNum').map((one) => [prefixed(one, 'abstractNumId'), one]));

  return (listId, depth) => {
    const list = lists.get(listId);
    const definition = definitions.get(valueOf(list, 'abstractNumId'));
    const overrideAt = (at: number) => childWith(list, 'lvlOverride', 'ilvl', String(at));
    const levelAt = (at: number) =>
      childrenOf(overrideAt(at), 'lvl')[0] ?? childWith(definition, 'lvl', 'ilvl', String(at));
    const startAt = (at: number) =>
      Number(valueOf(overrideAt(at), 'startOverride') ?? valueOf(levelAt(at), 'start') ?? 0);

    const counts = (counters.get(definition) ?? []).slice(0, depth + 1);
    const override = overrideAt(depth);
    if (override && valueOf(override, 'startOverride') && !begun.has(override)) {
      begun.add(override);
      counts[depth] = undefined;
    }
    counts[depth] = (counts[depth] ?? startAt(depth) - 1) + 1;
    for (let at = 0; at < depth; at++) counts[at] ??= startAt(at);
    counters.set(definition, counts);

    const level = levelAt(depth);
    if (valueOf(level, 'numFmt') === 'bullet') return '';
    const inDigits = childrenOf(level, 'isLgl').length > 0;
    return (valueOf(level, 'lvlText') ?? '').replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const count = counts[at] ?? startAt(at);
      const format = valueOf(levelAt(at), 'numFmt') ?? '';
      return (!inDigits && Object.hasOwn(FORMATS, format) ? FORMATS[format]?.(count) : undefined) ?? String(count);
    });
  };
}
