/**
 * Characters that draw nothing, or reorder their neighbours, and so could hide something from a person who approves
 * it. Tabs and line breaks are left alone, and so is one joiner or variation selector where emoji and kanji use it.
 */
export const INVISIBLE =
  /(?![\t\n]|\r\n|(?<=\p{Emoji}|\p{Ideographic})\p{Variation_Selector}|(?<=\p{Emoji}\p{Variation_Selector}?)\u200d\p{Extended_Pictographic})[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const codeOf = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Spells out every invisible character, as `‹U+202E›`. */
export const escapeInvisible = (text: string): string =>
  text.replace(INVISIBLE, (character) => `‹${codeOf(character)}›`);
