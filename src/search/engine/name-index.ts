import { getOrSet } from '../../platform/collections';
import { extendHash, isProperNoun, keyOf, withoutBreaks, wordsOf, type Word } from '../../text/words';

/** A run of words that is the title or an alias of some notes. */
export interface NameMatch {
  words: Word[];
  paths: readonly string[];
  /** It is written as a name is: capitalised where the script has capitals, and not as part of a longer one. */
  distinct: boolean;
}

const MAX_NAME_WORDS = 40;

export const withoutQualifier = (name: string): string => name.replace(/(?<=\S)( ?[(（][^()（）]*[)）])+$/, '');

/** People write "Mercury" for "Mercury (planet)", and "Springfield" for "Springfield, Illinois". */
function spellingsOf(names: readonly string[]): Word[][] {
  const forms = new Set(names);
  for (const name of names) {
    if (/[(（,]/.test(name)) forms.add(withoutQualifier(name)).add(withoutQualifier(name).replace(/, .*/, ''));
  }
  return [...forms]
    .map((form) => withoutBreaks(wordsOf(form)))
    .filter(({ length }) => length > 0 && length <= MAX_NAME_WORDS);
}

/** Finds the titles and aliases that stand in a text. Adding a note needs no other note to be read again. */
export class NameIndex {
  private readonly owners = new Map<string, Set<string>>();
  /** Hashes of the prefixes of names, which end a scan early. One left over from a removed name does no harm. */
  private readonly prefixes = new Set<number>();

  add(path: string, names: readonly string[]): void {
    for (const words of spellingsOf(names)) {
      getOrSet(this.owners, keyOf(words), () => new Set()).add(path);
      let hash = 0;
      for (const word of words) this.prefixes.add((hash = extendHash(hash, word)));
    }
  }

  remove(path: string, names: readonly string[]): void {
    for (const key of spellingsOf(names).map(keyOf)) {
      const owners = this.owners.get(key);
      if (owners?.delete(path) && owners.size === 0) this.owners.delete(key);
    }
  }

  ownersOf(name: string): readonly string[] {
    return [...(this.owners.get(keyOf(wordsOf(name))) ?? [])];
  }

  /** Leaves out a name that lies wholly inside a longer one. */
  find(words: readonly Word[]): NameMatch[] {
    const found: NameMatch[] = [];
    let covered = 0;
    for (let start = 0; start < words.length; start++) {
      const end = words[start]?.script === 'break' ? 0 : this.longestFrom(words, start);
      if (end <= covered || splitsKatakana(words, start)) continue;
      covered = end;
      const own = withoutBreaks(words.slice(start, end));
      const isWhole = !continues(words[start - 1], words[start]) && !continues(words[end - 1], words[end]);
      const distinct = isWhole && own.some((word) => word.capital || word.script !== 'spaced');
      found.push({ words: own, paths: [...(this.owners.get(keyOf(own)) ?? [])], distinct });
    }
    return found;
  }

  private longestFrom(words: readonly Word[], start: number): number {
    let longest = 0;
    let hash = 0;
    for (let end = start + 1, word; (word = words[end - 1]); end++) {
      if (word.script === 'break') continue;
      if (!this.prefixes.has((hash = extendHash(hash, word)))) break;
      if (!splitsKatakana(words, end) && this.owners.has(keyOf(words.slice(start, end)))) longest = end;
    }
    return longest;
  }
}

const splitsKatakana = (words: readonly Word[], at: number): boolean =>
  words[at - 1]?.script === 'katakana' && words[at]?.script === 'katakana';

const continues = (first: Word | undefined, second: Word | undefined): boolean =>
  (isProperNoun(first) && isProperNoun(second)) || (first?.script === 'ideograph' && second?.script === 'ideograph');
