import { fractionsIn, ratiosIn, type Fraction } from './fractions';
import { NUMERAL, readNumeral, SCALE_WORD, type Numeral } from './numerals';

/** `size` is in the smallest unit of its `measure`, so that 90 minutes and 1.5 hours compare. */
interface Unit {
  measure: string;
  size: number;
}

export interface Quantity extends Numeral {
  unit?: Unit;
  /** Undefined where words may stand for it, as in "fell by 5". */
  sign?: Sign;
}

/** Only of a temperature does a bare number say that it is above zero: a ledger writes the rent as -900. */
type Sign = 'minus' | 'plus' | 'bare';

export interface WrittenQuantity {
  start: number;
  end: number;
  /** `5m` can be five million or five metres. */
  readings: Quantity[];
  /** How the text says that it is rounded. */
  bound?: 'about' | 'over' | 'under';
  /** It may be no figure at all, as in "one of them", "first" and 十分. */
  idiomatic: boolean;
  /** Of what may be a fraction or separate numbers, as 3/4 may: those numbers. */
  parts?: WrittenQuantity[];
}

export const DAY = 86_400;
const UNITS: [measure: string, size: number, after: string, before?: string][] = [
  ['yen', 1, '円|yen|jpy', '¥|jpy'],
  ['dollar', 100, '米?ドル|(?:us )?dollars?|usd', String.raw`\$|usd`],
  ['dollar', 1, 'セント|cents?'],
  ['euro', 1, 'ユーロ|euros?|eur|€', '€|eur'],
  ['pound', 1, 'gbp', '£|gbp'],
  ['rupee', 1, 'ルピー|rupees?|inr', String.raw`₹|inr|\brs\.?`],
  ['percent', 1, '%|パーセント|per ?cent'],
  ['percent', 10, '割'],
  ['time', 1, '秒|seconds?|secs?'],
  ['time', 60, '分(?!の|野|割|類)|minutes?|mins?'],
  ['time', 3600, '時間|hours?|hrs?'],
  ['time', DAY, '日間?|days?'],
  ['time', 7 * DAY, '週間?|weeks?'],
  ['months', 1, '[かヶケカヵ箇]月|months?'],
  ['months', 12, '年間?|years?'],
  ['months', 120, 'decades?'],
  ['length', 1, 'mm|millimet(?:re|er)s?|ミリメートル'],
  ['length', 10, 'cm|centimet(?:re|er)s?|センチ(?:メートル)?'],
  ['length', 1e3, 'met(?:re|er)s?|メートル'],
  ['length', 1e6, 'km|kilomet(?:re|er)s?|キロメートル'],
  ['length', 25.4, 'inch(?:es)?|インチ'],
  ['length', 304.8, 'ft|f(?:oo|ee)t|フィート'],
  ['length', 1_609_344, 'miles?|マイル'],
  ['mass', 1, 'mg|milligrams?|ミリグラム'],
  ['mass', 1e3, 'g|grams?|グラム'],
  ['mass', 1e6, 'kg|kilograms?|キログラム'],
  ['mass', 453_592.37, 'lbs?'],
  ['volume', 1, 'ml|cc|millilit(?:re|er)s?|ミリリットル'],
  ['volume', 1e3, 'l|lit(?:re|er)s?|リットル'],
  ['data', 1, 'kb|kilobytes?|キロバイト'],
  ['data', 1e3, 'mb|megabytes?|メガバイト'],
  ['data', 1e6, 'gb|gigabytes?|ギガバイト'],
  ['data', 1e9, 'tb|terabytes?|テラバイト'],
  ['celsius', 1, '° ?c|℃|(?:degrees? )?celsius'],
  ['fahrenheit', 1, '° ?f|℉|(?:degrees? )?fahrenheit'],
];
/** As a unit, `m` is a metre, a minute or a month. */
const withM = (numeral: Numeral): Quantity[] =>
  Object.entries({ length: 1e3, time: 60, months: 1 }).map(([measure, size]) => ({
    ...numeral,
    unit: { measure, size },
  }));
const UNIT_PATTERNS = UNITS.map(([measure, size, after, before]) => ({
  unit: { measure, size },
  after: new RegExp(`^[ -]?(?:${after})(?![a-z])`, 'i'),
  before: before ? new RegExp(`(?:${before}) ?$`, 'i') : undefined,
}));

const BOUNDS: [WrittenQuantity['bound'], before: RegExp, after: RegExp][] = [
  [
    'about',
    /(?:\b(?:about|around|roughly|approximately|approx\.|some|nearly|almost|close to)|[~≈約]|およそ|ほぼ|だいたい) ?\W?$/i,
    /^\p{L}{0,3}(?:ほど|程度|くらい|ぐらい|前後|近[いく]|頃|ごろ)|^(?:-odd| or so)/u,
  ],
  ['over', /\b(?:over|more than|above|at least) \W?$/i, /^\+|^[\p{L}%]{0,3}(?:以上|を?超|余り|あまり|強)/u],
  ['under', /\b(?:under|less than|fewer than|below) \W?$/i, /^[\p{L}%]{0,3}(?:未満|足らず|弱)/u],
];

/** Kanji are a figure where a counter follows. Elsewhere they are mostly part of a word or a name: 一緒, 千葉, 四国. */
const COUNTER =
  /^(?:[つ人名個件回倍円年日週割歳冊枚台本点位階章社%]|時間|種類|段階|世紀|[かヶケカヵ箇][月所国]|[ァ-ヴ][ァ-ヴー])/;

function isIdiomatic(written: string, value: number, before: string, after: string): boolean {
  if (/\d/.test(written)) return value === 1 && /^[つ人]|^\p{L}{1,8}(?:あたり|当たり|につき)/u.test(after);
  if (/^[a-z]/i.test(written)) return value <= 1 || /^(?:second|third)$/i.test(written);
  return value === 0 || value === 1 || !COUNTER.test(after) || /[数何幾]$/.test(before);
}

/** A dash after a name or a figure is a hyphen or a range. */
const MINUS =
  /(?:(?<![\p{sc=Latin}ァ-ー\d)-]|\d ?\S{0,2} ?)[-−▲]|\b(?:minus|negative) |マイナス|氷点下|零下)[$¥€£]?$/iu;
const PLUS = /(?:(?<![\w+]|\d ?)\+|プラス)[$¥€£]?$/;
const DEGREES = /^ ?(?:[°℃℉度]|degrees?)/i;
const DECREASE =
  /\b(?:f[ae]ll|drop|down|de(?:clin|creas|fici|bt|bit)|los[est]|less|lower|below|under|cut|reduc|shr[aiu]nk|short|owe|spen[dt]|paid|expense|discount|off\b)|[減下落損低引安]|赤字|不足|支出/i;

function signOf(before: string, after: string, saysDecrease: boolean): Sign | undefined {
  if (MINUS.test(before)) return 'minus';
  if (PLUS.test(before)) return 'plus';
  return saysDecrease ? undefined : DEGREES.test(after) ? 'plus' : 'bare';
}

const shareOf = (value: number): Quantity => ({ value, step: 0, unit: { measure: 'percent', size: 1 } });

const NUMERALS = new RegExp(NUMERAL, 'gi');
/** The far end of a range, whose scale and unit the near end shares: "3–5 million", 3〜5万円. */
const RANGE_END = new RegExp(`^(?: ?[-–—~〜] ?| to | and |から)[$¥€£]?(${NUMERAL})`, 'i');
const CONTEXT = 40;

/** What the text around a number says of it. `start` and `end` take in its sign and its unit. */
interface Surroundings extends Pick<WrittenQuantity, 'start' | 'end' | 'bound'>, Pick<Quantity, 'unit' | 'sign'> {
  before: string;
  after: string;
  hasSymbol: boolean;
}

function surroundingsOf(text: string, start: number, end: number, saysDecrease: boolean): Surroundings {
  const [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
  const [symbol, name] = [
    UNIT_PATTERNS.find((each) => each.before?.test(before)),
    UNIT_PATTERNS.find((each) => each.after.test(after)),
  ];
  const prefixes = [symbol?.before, MINUS, PLUS].map((prefix) => prefix?.exec(before)?.[0].length ?? 0);
  return {
    start: start - Math.max(...prefixes),
    end: end + (name?.after.exec(after)?.[0].length ?? 0),
    before,
    after,
    hasSymbol: symbol !== undefined,
    unit: (symbol ?? name)?.unit,
    sign: signOf(before, after, saysDecrease),
    bound: BOUNDS.find(([, first, last]) => first.test(before) || last.test(after))?.[0],
  };
}

/** After a unit of time. 年半ば is the middle of a year, and 1時間半額 is an hour at half price. */
const HALF_MORE = /^(?:半(?![ば期額分日年導])| and a half\b)/;

function numberAt(text: string, written: string, index: number, saysDecrease: boolean): WrittenQuantity {
  const around = surroundingsOf(text, index, index + written.length, saysDecrease);
  const { start, end, before, after, hasSymbol, unit, sign, bound } = around;
  const numeral = readNumeral(written);
  const half = /time|months/.test(unit?.measure ?? '') && HALF_MORE.exec(text.slice(end, end + CONTEXT))?.[0];
  if (half) {
    const reading = { value: numeral.value + 0.5, step: bound ? 0.5 : 0.1, unit, sign };
    return { start, end: end + half.length, readings: [reading], bound, idiomatic: false };
  }
  const readings: Quantity[] = !unit && /^ m(?![\w/]|\.\w)/.test(after) ? withM(numeral) : [{ ...numeral, unit }];
  if (!hasSymbol && /\dm$/.test(written)) readings.push(...withM(readNumeral(written.slice(0, -1))));
  else if (!hasSymbol && /\d[kmb]$/i.test(written)) readings.push(readNumeral(written.slice(0, -1)));
  // 二・三人 is two or three people.
  if (written.includes('・') && !/^(?:[倍%]|パーセント)/.test(after))
    readings.push(...written.split('・').map((part) => ({ ...readNumeral(part), unit })));
  const scale = /\D*$/.exec(RANGE_END.exec(after)?.[1] ?? '')?.[0].replace(/^[〇一二三四五六七八九]+|^[a-z].{2,}/, '');
  if (scale && /\d$/.test(written)) readings.push({ ...readNumeral(written + scale), unit });
  return {
    start,
    end,
    readings: readings.map((reading) => ({ ...reading, sign })),
    bound,
    idiomatic: isIdiomatic(written, numeral.value, before, after),
  };
}

/** What stands between a fraction and its unit: "three quarters of an hour", "2½ million yen". */
const BEFORE_UNIT = new RegExp(
  String.raw`^(?: of an?(?= (?:hour|mile|inch|${SCALE_WORD})\b))?(?: (${SCALE_WORD})\b)?`,
  'i',
);

function fractionAt(
  text: string,
  fraction: Fraction,
  numbers: WrittenQuantity[],
  saysDecrease: boolean,
): WrittenQuantity {
  const [gap = '', scale = 'one'] = BEFORE_UNIT.exec(text.slice(fraction.end, fraction.end + CONTEXT)) ?? [];
  const { start, end, unit, sign, bound } = surroundingsOf(
    text,
    fraction.start,
    fraction.end + gap.length,
    saysDecrease,
  );
  const value = fraction.value * readNumeral(scale).value;
  const percent = Math.round(100 * value);
  const amounts = [
    { value, step: bound ? 0.5 : 0, unit },
    { value: percent / 100, step: 0.01, unit },
  ];
  const shares = [shareOf(100 * value), { ...shareOf(percent), step: bound ? 10 : 1 }];
  // "6/8 hours" may be six of eight, and the $ of $1/2$ is no unit.
  const isShare = !fraction.isMixed && !gap && (!unit || fraction.isDoubtful);
  return {
    start,
    end,
    readings: [...amounts, ...(isShare ? shares : [])].map((reading) => ({ ...reading, sign })),
    bound,
    idiomatic: fraction.isDoubtful && numbers.every(({ idiomatic }) => idiomatic),
    parts: fraction.isDoubtful ? numbers : undefined,
  };
}

/** In the order of the text. A fraction is one quantity. */
export function quantitiesIn(text: string): WrittenQuantity[] {
  const saysDecrease = DECREASE.test(text);
  const numbers = new Map(
    [...text.matchAll(NUMERALS)].map(({ 0: written, index }) => [index, numberAt(text, written, index, saysDecrease)]),
  );
  const fractions = fractionsIn(text).map((fraction) => {
    const offsets = Array.from({ length: fraction.end - fraction.start }, (_, at) => fraction.start + at);
    const own = offsets.flatMap((offset) => numbers.get(offset) ?? []);
    const quantity = fractionAt(text, fraction, own, saysDecrease);
    for (let offset = fraction.start; offset < quantity.end; offset++) numbers.delete(offset);
    return quantity;
  });
  return [...numbers.values(), ...fractions].sort((a, b) => a.start - b.start);
}

const exactly = (value: number, measure?: string, size = 1): Quantity => ({
  value,
  step: 1,
  unit: measure ? { measure, size } : undefined,
});

/** Numbers that a text gives without writing them out. */
const IMPLIED: [RegExp, (groups: string[]) => Quantity[]][] = [
  [/\b(?:an?|once|single|per|each|every)\b|ひと[つり]|毎/gi, () => [exactly(1)]],
  [/\b(?:twice|doubl\w+|both|pair|couple|binary|dual)\b|ふた[つり]|[両倍]/gi, () => [exactly(2)]],
  [/\b(?:thrice|tripl\w+)\b|みっつ/gi, () => [exactly(3)]],
  [/\bhal(?:f|ved?)\b|半/gi, () => [exactly(50, 'percent'), exactly(0.5)]],
  [/\bhalf an hour\b/gi, () => [exactly(30, 'time', 60)]],
  [/\ban hour and a half\b/gi, () => [exactly(90, 'time', 60)]],
  [/\ba year and a half\b/gi, () => [exactly(18, 'months')]],
  [/\ba \w+ and a half\b/gi, () => [exactly(1.5)]],
  // 三分の一 is also 3人に1人.
  [
    /([\d一二三四五六七八九十]{1,3})分の([\d一二三四五六七八九十]{1,3})/g,
    (terms) => terms.map((term) => exactly(readNumeral(term).value)),
  ],
  [/\bhalf a year\b|半年/gi, () => [exactly(6, 'months')]],
  [/\bquarter\b/gi, () => [exactly(25, 'percent'), exactly(4)]],
  [/\b(?:an hour|hourly)\b/gi, () => [exactly(1, 'time', 3600)]],
  [/\b(?:a week|weekly)\b/gi, () => [exactly(7, 'time', DAY)]],
  [/\bfortnight/gi, () => [exactly(14, 'time', DAY), exactly(2)]],
  [/\bdecade\b/gi, () => [exactly(10, 'months', 12)]],
  [/\ba century\b/gi, () => [exactly(100, 'months', 12)]],
  [/\b(\d\d)\d\d ?[-–] ?(\d\d)\b/g, ([century, year]) => [exactly(Number(`${century}${year}`))]],
  [/['’](\d\d)(?!\d)|(?<!\d)(\d\d)(?=年|s\b)/g, ([a, b]) => [1900, 2000].map((year) => exactly(year + Number(a ?? b)))],
  [/(?<!\d)(?:19|20)(\d\d)(?!\d)/g, ([year]) => [exactly(Number(year))]],
  // Thousands as much of Europe groups them.
  [/\b(\d{1,3}(?:[. ']\d{3}){1,4})\b/g, ([digits = '']) => [exactly(Number(digits.replace(/\D/g, '')))]],
];

export const impliedQuantities = (text: string): Quantity[] => [
  ...IMPLIED.flatMap(([pattern, read]) => [...text.matchAll(pattern)].flatMap((match) => read(match.slice(1)))),
  ...ratiosIn(text).map((ratio) => shareOf(100 * ratio)),
];

/** Whether a claimed quantity is the given one, as it is or rounded as the claim shows. */
export function agrees(claimed: Quantity, given: Quantity, bound: WrittenQuantity['bound']): boolean {
  if (claimed.unit && given.unit && claimed.unit.measure !== given.unit.measure) return false;
  if (claimed.sign === 'minus' && (given.sign === 'plus' || given.sign === 'bare')) return false;
  if (claimed.sign === 'plus' && given.sign === 'minus') return false;
  const value = claimed.unit && given.unit ? (given.value * given.unit.size) / claimed.unit.size : given.value;
  const excess = value - claimed.value;
  if (Math.abs(excess) <= claimed.value * 1e-12) return true;
  // Trailing zeros are rounding only where the claim says so, and never in a year.
  const isYear = /^(?:1[5-9]|20)\d\d$/.test(String(value)) && claimed.unit?.measure !== 'yen' && value % 1 === 0;
  const zeros = bound && !isYear ? 10 ** (/0*$/.exec(String(claimed.value))?.[0].length ?? 0) : 1;
  const step = claimed.step < 1 ? claimed.step : Math.max(claimed.step, zeros);
  if (bound === 'over') return excess > 0 && excess < step;
  if (bound === 'under') return excess < 0 && -excess < step;
  // Miles as kilometres never come out even.
  const isConverted =
    value !== given.value && !Number.isInteger(value) && /length|mass/.test(claimed.unit?.measure ?? '');
  const isRounded = bound === 'about' || given.step < step || isConverted;
  return isRounded && Math.abs(excess) <= Math.min(step / 2, claimed.value * (bound ? 0.1 : 0.05));
}
