/** Where text may be cut for a merge. Too few cuts cause needless clashes; too many can combine into a value that nobody wrote. */
import { MARKDOWN_LINK, REFERENCE_LINK, WIKI_LINK } from '../markdown/link-syntax';
import { mayHoldLink } from '../markdown/partial-links';

const { raw } = String;

const ALNUM = raw`[\p{L}\p{M}\p{N}_]`;
const KANA = raw`\p{sc=Hiragana}`;
const KATAKANA = raw`[\p{sc=Katakana}ー]`;
const HAN = raw`\p{sc=Han}`;
/** Japanese has no spaces, but its words mostly end where hiragana begins. */
const STEM = raw`(?:[^\P{L}${KANA}]|[\p{M}\p{N}_])`;
const PARTICLE = '(?:[はをへのにともや]|が(?![らりるれっ])|で(?![すしき])|から|まで|より)';

const MONTH = raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b`;
const WEEKDAY = raw`(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b`;
const DAY = raw`\d\d?(?:st|nd|rd|th)?`;
const NUMERAL = raw`(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half|dozen)`;
/** Units are too many to list, so any word after a number counts as one, except these. */
const NO_UNIT = raw`(?:(?:an|and|are|as|at|but|by|for|from|if|in|is|of|on|or|so|that|the|then|to|was|we|were|with)\b(?!\.)|${WEEKDAY}|.曜)`;
const RANGE = raw`(?: ?[-–—−－~〜～x×/] ?| (?:to|till|until|through) |から)`;
const SPACE = raw`[ \u00a0\u202f\u3000]`;
const FILE_NAME = raw`[\p{L}\p{M}\p{N}_./\\~-]`;
const EXTENSION = raw`\.[a-z][a-z\d]{0,5}\b`;

/** May hold spaces and whole sentences. */
const ENCLOSED = `!?(?:${WIKI_LINK}|${MARKDOWN_LINK}|${REFERENCE_LINK})|\`[^\`\\n]{1,2000}\``;

/** No cut falls inside a match. Matches of different patterns may overlap, and then make one value. */
const WHOLE = [
  new RegExp(ENCLOSED, 'g'),
  new RegExp(raw`${STEM}{2,}|\r\n`, 'gu'),
  // Addresses and tags
  /(?::\/\/|\b(?:www\.|mailto:|tel:))[^\s<>"。、「」（）]*[^\s<>"。、「」（）.,;:!?]|#[\p{L}\p{M}\p{N}\p{So}_/-]+/gu,
  // Paths with spaces
  new RegExp(raw`[/\\][\p{L}\p{N}_-]+(?: [\p{L}\p{N}_-]+){1,4}(?:${EXTENSION}|/)`, 'gu'),
  // 5%, 20 °C, 9 €, C++, 20日(月)
  new RegExp(raw`\p{N}${SPACE}?[%％‰°℃℉㌀-㏿\p{Sc}]+[CF]?|\w[+#]+|[\d日] ?[(（][月火水木金土日祝・曜]+[)）]`, 'gu'),
  // Emoji, and runs of one mark such as ### and **
  /\p{RI}{2}|\p{Emoji}(?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d.)+|([#*=~_.-])\1+/gu,
  // 20 avril 2026, 15. März 2026, 9 AM EST
  /\b\d\d?(?:\.| de)? [^\s\d]{3,10}(?: de)? (?:19|20)\d\d\b|(?:\d|\b[AP]M|\b[ap]m) (?:UTC|GMT|[A-Z]{1,2}[SD]T|CET)\b/g,
  // Dates in English
  new RegExp(
    raw`\b(?:${MONTH}\.?(?: ${DAY}\b)?(?:,? \d{4}\b)?|${DAY}(?:\.| of)? ${MONTH}(?:\.?,? \d{4}\b)?|(?:next|last|this) (?:${WEEKDAY}|${MONTH}|week|month|year))|\d[-/]\d+,? \(?${WEEKDAY}\)?`,
    'gi',
  ),
];

/** Likewise, and a match also stays with what follows it. */
const LEADING = [
  // e-mail, a/b.md, it's, ~/a, @name
  new RegExp(raw`(?:${ALNUM}(?:[-‐–.'’/\\@&+=?%#~／]|:(?=[/\\])){1,4}|[./\\~@^]{1,4})(?=${ALNUM})`, 'gu'),
  // 1,200.50, 9:00, -5, $5, 090 1234, +81 (3) 1234
  new RegExp(
    raw`\p{N}(?:[,:，．：]|\)?${SPACE}?\(?)(?=\p{N})|\((?=\d+\) ?\d)|(?:[-−－+＋±<>≤≥▲△〒]|(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|KRW) ?){1,3}(?=\p{N})`,
    'gu',
  ),
  // 5 km, 9:00 AM, 2026 年, two hundred
  new RegExp(
    raw`(?:[\d０-９½¼¾](?:st|nd|rd|th)?|\b${NUMERAL})${SPACE}(?!${NO_UNIT})(?=[a-zµ\u00c0-\u1fff\u3005-\u9fff])`,
    'gi',
  ),
  // Ranges
  new RegExp(
    raw`[\d０-９一二三四五六七八九十](?: ?[a-z.%°\u30a0-\u9fff]{1,9})?(?:[(（].[)）])?${RANGE}(?=[$€£¥￥]?[\d０-９一二三四五六七八九十]|${MONTH}|午[前後])|between \S+ and (?=\d)`,
    'gi',
  ),
  // half past nine, two to three, 1h 30m, 5 ft 11
  new RegExp(
    raw`\b(?:${NUMERAL}|quarter) (?:past|to) (?=${NUMERAL}\b|\d)|\d ?(?:h|hrs?|hours?|m|min|minutes?|ft|feet|lbs?) (?=\d)`,
    'gi',
  ),
  // Monday, March 15; Monday to Friday
  new RegExp(
    raw`\b${WEEKDAY}(?:\.?,? (?=${MONTH}|(?:the )?${DAY}(?: of)? ${MONTH}|\d+[-/]\d)|${RANGE}(?=${WEEKDAY}))|曜日?${RANGE}(?=.曜)`,
    'gi',
  ),
  // 4 月 20 日
  new RegExp(raw`(?:[年月時万億]|午[前後]|令和|平成|昭和)${SPACE}(?=[\d０-９])`, 'g'),
  // Names: Ann Lee, 山田 太郎, ジョン・スミス
  new RegExp(
    raw`\p{Lu}\p{Ll}+(?<!day) (?=\p{Lu}\p{Ll})(?!\w+day\b)|${HAN}(?<!曜日?)${SPACE}(?=${HAN})(?!.曜)|${KATAKANA}[・･＝ \u3000](?=${KATAKANA})`,
    'gu',
  ),
];

/** More of both kinds, for text with hiragana. */
const WHOLE_WITH_KANA = [
  new RegExp(raw`${KANA}(?<!${STEM}{2}(?=${PARTICLE}).)[${KANA}\p{M}ー]+|から|まで|より`, 'gu'),
  new RegExp(raw`(?<!${FILE_NAME})${FILE_NAME}+${EXTENSION}`, 'gu'),
];
const LEADING_WITH_KANA = [
  // Endings and compounds: 書いた, 打ち合わせ, 3か月, 3分の1
  new RegExp(
    raw`\p{N}か(?=[月所国年条])|[年月分]の(?=第?[\p{N}一二三四五六七八九十])|${STEM}(?=${KANA})(?!(?<=${STEM}{2})${PARTICLE})(?:(?:[いきぎしじちびみりえけげせねべめれっ]|わせ)(?=${HAN}))?`,
    'gu',
  ),
  // Beginnings: お茶, さくら銀行
  new RegExp(
    raw`(?:[おご]|${KANA}(?<!${STEM}${KANA}{1,12})|(?<=${STEM}${PARTICLE})${KANA}{2,12})(?<![はをへのにともがで])(?=${STEM})`,
    'gu',
  ),
];

/** As in 15. März, a.m. and Mon. */
const ABBREVIATION = raw`(?:\b\d\d?|\.\w|\b[A-Z][a-z]{2,4})\.`;
const SENTENCE_END = new RegExp(raw`${ENCLOSED}|([。、\n]|[.!?](?<!${ABBREVIATION}) (?=\p{L})|,(?=["{]))`, 'gu');
const FACT = new RegExp(raw`[\d０-９曜]|://|[#@]\S|\b(?:${WEEKDAY}|${MONTH})`, 'i');

/** Whole words, dates, sums, links and the like, and the marks between them. Joining them gives the text back. */
export function splitValues(text: string): string[] {
  const joined = new Uint8Array(text.length + 1);
  const join = (patterns: RegExp[], beyond: number): void => {
    for (const pattern of patterns) {
      for (let match; (match = pattern.exec(text));) {
        for (let at = match.index + 1, end = pattern.lastIndex + beyond; at < end; at++) joined[at] = 1;
      }
    }
  };
  join(WHOLE, 0);
  join(LEADING, 1);
  if (/[ぁ-ん]/.test(text)) {
    join(WHOLE_WITH_KANA, 0);
    join(LEADING_WITH_KANA, 1);
  }
  const values: string[] = [];
  for (let start = 0, at = 1; start < text.length; at++) {
    const isInPair = (text.charCodeAt(at) & 0xfc00) === 0xdc00;
    if (at === text.length || !(joined[at] || isInPair)) values.push(text.slice(start, (start = at)));
  }
  return values;
}

/** Coarser and much faster. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (let match; (match = SENTENCE_END.exec(text));) {
    if (match[1]) sentences.push(text.slice(start, (start = SENTENCE_END.lastIndex)));
  }
  return start < text.length ? [...sentences, text.slice(start)] : sentences;
}

/** Whether it holds a number, date, link, tag or address, which means the same whatever words stand around it. */
export const holdsFact = (text: string): boolean => FACT.test(text) || mayHoldLink(text);
