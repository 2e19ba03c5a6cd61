import { splitNote } from '../markdown/front-matter';
import { wordsOf } from '../text/words';

/** A learning as it stands in its note, which the user may have edited or written. */
export interface LearningNote {
  title?: string;
  body: string;
  /** Hosts read before it was saved. */
  unverified: string[];
  /** Of the body, when the agent last wrote all of it. */
  fingerprint?: string;
}

const textsIn = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? [String(item)] : []));

export async function parseLearning(text: string): Promise<LearningNote> {
  const { parseProperties } = await import('../markdown/yaml');
  const note = splitNote(text);
  const [properties, body] = [parseProperties(note.yaml), note.body.trim()];
  // Broken properties must not make a claim from the web pass for a verified one.
  if (!properties) return { body, unverified: /^unverified\b/im.test(text) ? ['the web'] : [] };
  // Obsidian ignores the case of names.
  const texts = (name: string): string[] =>
    Object.entries(properties).flatMap(([key, value]) => (key.toLowerCase() === name ? textsIn(value) : []));
  return { title: texts('title')[0], body, unverified: texts('unverified'), fingerprint: texts('fingerprint')[0] };
}

/** Alike but for case, width, spacing and a final stop. Signs count: "+5" is not "-5". */
export function saysTheSame(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .replace(/[ .。]+$/, '')
      .trim();
  return plain(a) === plain(b);
}

export const sharesWords = (text: string, words: readonly string[]): boolean => {
  const terms = new Set(wordsOf(text).map(({ term }) => term));
  return words.some((word) => wordsOf(word).every(({ term }) => terms.has(term)));
};
