import { fold } from '../text/fold';

const WORDS = /[\p{sc=Han}\p{sc=Katakana}ー]+|(?:(?![\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}])[\p{L}\p{N}])+/gu;
const FILLER = /^(?:\p{sc=Latin}{1,2}|the|and|for|was|were|are|that|this|with|from|has|have|not|you|your|its)$/u;

/** The words that carry a text's meaning: stems of spaced words, and pairs of characters in Japanese nouns. */
export function termsOf(text: string): Set<string> {
  const words = fold(text).match(WORDS) ?? [];
  return new Set(
    words.flatMap((word) => {
      if (!/^[\p{sc=Han}\p{sc=Katakana}]./u.test(word)) return FILLER.test(word) ? [] : [word.slice(0, 5)];
      return Array.from({ length: word.length - 1 }, (_, index) => word.slice(index, index + 2));
    }),
  );
}
