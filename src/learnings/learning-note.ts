import { headingOf } from '../markdown/blocks';
import { splitNote } from '../markdown/front-matter';
import { fold } from '../text/fold';
import { shortHash } from '../text/short-hash';
import { wordsOf } from '../text/words';

/** A learning as it stands in its note, which the user may have edited or written. */
export interface LearningNote {
  title?: string;
  body: string;
  /** Hosts read before it was saved. */
  unverified: string[];
  /** Of the body, when the agent last wrote all of it. */
  fingerprint?: string;
  sources: string[];
  /** See `evidence.ts`. */
  evidence?: string;
  /** The day on which the agent last saved it, and the one on which the user confirmed it. */
  saved?: string;
  confirmed?: string;
}

const textsIn = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? [String(item)] : []));

/** Obsidian ignores the case of names. */
const textsAt = (properties: object, name: string): string[] =>
  Object.entries(properties).flatMap(([key, value]) => (key.toLowerCase() === name ? textsIn(value) : []));

export const titleIn = (properties: object): string | undefined => textsAt(properties, 'title')[0];

export async function parseLearning(text: string): Promise<LearningNote> {
  const { parseProperties } = await import('../markdown/yaml');
  const note = splitNote(text);
  const [properties, body] = [parseProperties(note.yaml), note.body.trim()];
  // Broken properties must not make a claim from the web pass for a verified one.
  if (!properties) return { body, sources: [], unverified: /^unverified\b/im.test(text) ? ['the web'] : [] };
  const texts = (name: string): string[] => textsAt(properties, name);
  return {
    title: titleIn(properties),
    body,
    unverified: texts('unverified'),
    fingerprint: texts('fingerprint')[0],
    sources: texts('sources'),
    evidence: texts('evidence')[0],
    saved: texts('updated')[0] ?? texts('created')[0],
    confirmed: texts('confirmed')[0],
  };
}

/** Stored in notes, so it can never change. */
export const fingerprint = (text: string): string => `v1-${shortHash(text.replaceAll('\r', '').trim()).toString(16)}`;

/** Differs whenever the model would have to be told of it again. */
export const versionOfLearning = ({ body, unverified }: LearningNote, sourceChanged: boolean): string =>
  fingerprint([body, ...unverified].join('\n')) + (sourceChanged ? ' doubtful' : '');

/** The end of a body. Appended entries stand under a heading that is their date. */
export function latestEntry(body: string): string {
  const lines = body.split('\n');
  const headings = lines.map((line) => headingOf(line.trimEnd()));
  const start = headings.findLastIndex((heading) => heading?.level === 2 && /^\d{4}-\d\d-\d\d$/.test(heading.text));
  return lines.slice(start + 1).join('\n');
}

/** Alike but for case, width, spacing and a final stop. Signs count: "+5" is not "-5". */
export function saysTheSame(a: string, b: string): boolean {
  const plain = (text: string): string =>
    fold(text)
      .replace(/\s+/g, ' ')
      .replace(/[ .。]+$/, '')
      .trim();
  return plain(a) === plain(b);
}

export const sharesWords = (text: string, words: readonly string[]): boolean => {
  const terms = new Set(wordsOf(text).map(({ term }) => term));
  return words.some((word) => wordsOf(word).every(({ term }) => terms.has(term)));
};
