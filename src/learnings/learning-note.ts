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

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n((?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|$)/;

const textsIn = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? [String(item)] : []));

/** By their names in lower case, as Obsidian ignores case. Null when they are not valid. */
async function propertiesIn(source: string): Promise<Map<string, unknown> | null> {
  const { isMap, parseDocument } = await import('yaml');
  const yaml = parseDocument(source, { logLevel: 'error' });
  if (yaml.errors.length > 0 || (yaml.contents !== null && !isMap(yaml.contents))) return null;
  try {
    const properties = new Map<string, unknown>();
    for (const [name, value] of Object.entries((yaml.toJS() ?? {}) as object))
      properties.set(name.toLowerCase(), [properties.get(name.toLowerCase()), value].flat());
    return properties;
  } catch {
    return null;
  }
}

export async function parseLearning(text: string): Promise<LearningNote> {
  const [head = '', source = ''] = FRONT_MATTER.exec(text) ?? [];
  const [properties, body] = [await propertiesIn(source), text.slice(head.length).trim()];
  // Broken properties must not make a claim from the web pass for a verified one.
  if (!properties) return { body, unverified: /^unverified\b/im.test(text) ? ['the web'] : [] };
  const texts = (name: string): string[] => textsIn(properties.get(name));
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
