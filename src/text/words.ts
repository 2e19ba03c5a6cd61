import { stem } from 'porter2';

/** A word or, in a script written without spaces, one character. Equal spellings share one object. */
export interface Word {
  /** In lower case, without accents, and with one width for every character. */
  text: string;
  /** Its key in the index: for English, the stem. */
  term: string;
  script: 'spaced' | 'ideograph' | 'katakana' | 'syllable' | 'break';
  capital: boolean;
  /** Too common to say what a text is about. */
  stop: boolean;
  hash: number;
}

const STOP_WORDS = new Set(
  `a about after also am an and any are as at be been before being both but by can could did do does during each for from
  had has have he her him his how i if in into is it its many me much my no not of on or our s she should so some such t
  than that the their them then there these they this those to was we were what when where which while who whom whose why
  will with would you your 何 誰`.split(/\s+/),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;
/** Repeats are bounded, as the pattern's stack grows with them. */
const TOKEN = new RegExp(
  String.raw`[${UNSPACED}]|(?:(?:[a-zA-Z\d]|(?![${UNSPACED}])[\p{L}\p{N}])\p{M}{0,8}){1,1000}|\p{Extended_Pictographic}|[,;:!?()[\]|、。「」『』\n]|\.\s`,
  'gu',
);
const SCRIPTS: [Word['script'], RegExp][] = [
  ['ideograph', /^\p{sc=Han}/u],
  ['katakana', /^[\p{sc=Katakana}ー]/u],
  ['syllable', new RegExp(`^[${UNSPACED}]`, 'u')],
  ['spaced', /^[\p{L}\p{N}\p{Extended_Pictographic}]/u],
];

/** Anything longer is encoded data, of which the start is enough to find it by. */
const MAX_WORD_LENGTH = 48;
const MAX_CACHED = 100_000;
const cache = new Map<string, Word>();

/**
 * Marks that writers often leave out: accents, the vowel points of Arabic, Hebrew and their kin, the stroke that
 * lengthens an Arabic word, and the nukta and chant accents of Indic scripts. Indic vowels and kana's voicing stay.
 */
const OPTIONAL_MARKS =
  /(?=\p{M})[\u0300-\u036f\u0483-\u0489\u0591-\u074a\u07eb-\u08ff\u135d-\u135f\u1dc0-\u1dff\u0951-\u0954\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc\u1ab0-\u1aff]|(?=\p{M})[\u1cd0-\u1cff]|\u0640/gu;
/** Soft hyphens, joiners, direction marks and variation selectors, which stand unseen inside a word. */
const INVISIBLE = /[\u00ad\u061c\u200c-\u200f\u2060]|[\ufe00-\ufe0f]/g;

/** Forms of a kanji that names keep, and that whoever searches for the name seldom types. */
const USUAL_KANJI = new Map(
  '髙高 﨑崎 嵜崎 𠮷吉 德徳 濵浜 濱浜 邊辺 邉辺 澤沢 齋斎 齊斉 廣広 櫻桜 國国 惠恵 眞真'
    .split(' ')
    .map((pair) => [...pair] as [string, string]),
);

export const withoutAccents = (text: string): string =>
  text.normalize('NFKD').replace(OPTIONAL_MARKS, '').replaceAll('ٱ', 'ا').normalize('NFC');

/** Only an English word that is not a stop word has one. */
export const stemOf = (text: string): string | undefined =>
  !STOP_WORDS.has(text) && /^[a-z]+$/.test(text) ? stem(text) : undefined;

function describe(token: string): Word {
  const isAscii = /^\w+$/.test(token);
  const script = isAscii ? 'spaced' : (SCRIPTS.find(([, pattern]) => pattern.test(token))?.[0] ?? 'break');
  const lower = token.toLowerCase();
  const text = script === 'spaced' && !isAscii ? withoutAccents(lower) : (USUAL_KANJI.get(lower) ?? lower);
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return { text, term: stemOf(text) ?? text, script, capital: lower !== token, stop: STOP_WORDS.has(text), hash };
}

function wordFor(token: string): Word {
  let word = cache.get(token);
  if (!word) {
    if (cache.size === MAX_CACHED) cache.clear();
    // A slice of 13 characters or more keeps the whole text alive, so what is kept is a copy.
    const copy = token.length < 13 ? token : [...token.slice(0, MAX_WORD_LENGTH)].join('');
    cache.set(copy, (word = describe(copy)));
  }
  return word;
}

/** The words of a text, with a `break` for each mark that no name or pair of characters runs across. */
export function wordsOf(text: string): Word[] {
  const normalized = text
    .replace(INVISIBLE, '')
    .normalize('NFKC')
    .replace(/(?<=[\u3041-\u30ff\u4e00-\u9fff])[ \t・]+/g, '|');
  return (normalized.match(TOKEN) ?? []).map(wordFor);
}

export const withoutBreaks = (words: readonly Word[]): Word[] => words.filter(({ script }) => script !== 'break');

export const isUnspaced = (word: Word | undefined): word is Word =>
  word !== undefined && word.script !== 'spaced' && word.script !== 'break';

/** Equal for spellings that differ only in case, width, accents, spacing or punctuation. */
export const keyOf = (words: readonly Word[]): string =>
  withoutBreaks(words)
    .map(({ text }) => text)
    .join(' ');

/** The hash of a sequence of words, in 30 bits so that V8 stores it unboxed. */
export const extendHash = (hash: number, word: Word): number =>
  (Math.imul(hash, 0x2c1b3c6d) + word.hash + 1) & 0x3fffffff;

/** Hashes of each two words, or four characters, in a row, less the stop words. */
export function ngramsOf(words: readonly Word[]): number[] {
  const content = words.filter(({ stop, script }) => !stop && script !== 'break');
  const ngrams: number[] = [];
  content.forEach(({ script }, start) => {
    const end = start + (script === 'spaced' ? 2 : 4);
    if (end <= content.length) ngrams.push(content.slice(start, end).reduce(extendHash, 0));
  });
  return ngrams;
}

/** The words that say something. In Japanese, a run of ideographs or of katakana counts as one. */
export function runsOf(words: readonly Word[]): Word[][] {
  const runs: Word[][] = [];
  for (const [at, word] of words.entries()) {
    if (word.stop || word.script === 'break' || word.script === 'syllable') continue;
    const previous = words[at - 1];
    if (word.script !== 'spaced' && previous?.script === word.script && !previous.stop) runs.at(-1)?.push(word);
    else runs.push([word]);
  }
  return runs;
}

export const textOfRun = (run: readonly Word[]): string => run.map(({ text }) => text).join('');

/** Two capitalised words in a row are likely a name, and are indexed together. */
export const pairTerm = (first: Word, second: Word): string => `${first.term} ${second.term}`;

export const isProperNoun = (word: Word | undefined): word is Word => word !== undefined && word.capital && !word.stop;

/** Characters that are indexed as a pair. A number counts beside an ideograph, as in 7月. */
export const formBigram = (first: Word, second: Word): boolean =>
  (isUnspaced(first) && isUnspaced(second)) ||
  (second.script === 'ideograph' && first.script === 'spaced' && first.text < ':');

/** The commonest verbs that begin a compound noun, which is written with their kana or without: 締め切り, 締切. */
const COMPOUND_STEMS = new Set(
  `申し 締め 売り 買い 受け 取り 引き 引っ 振り 打ち 問い 貸し 借り 繰り 差し 立て 組み 割り 書き 読み 払い 積み 切り 乗り 届け
  預け 送り 呼び 持ち 待ち 追い 折り 吹き 焼き 植え 建て 詰め 掛け 言い 飲み 食べ 話し 付け 置き 戻し 下げ 上げ`.split(
    /\s+/,
  ),
);

/** Every term that a text is indexed under, once for each time that it occurs. */
export function termsOf(words: readonly Word[]): string[] {
  const terms: string[] = [];
  let previous: Word | undefined;
  let beforeThat: Word | undefined;
  for (const word of words) {
    if (word.script !== 'break') terms.push(word.term);
    if (word.script === 'ideograph' && beforeThat && COMPOUND_STEMS.has(beforeThat.text + previous?.text))
      terms.push(beforeThat.text + word.text);
    if (previous && formBigram(previous, word)) terms.push(previous.text + word.text);
    else if (isProperNoun(word) && isProperNoun(previous)) terms.push(pairTerm(previous, word));
    beforeThat = previous;
    previous = word;
  }
  return terms;
}
