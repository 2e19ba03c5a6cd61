/**
 * Which sentences of its sources a learning rests on. They are kept as hashes: a quotation would still reach the model
 * once its note had been made private.
 */
import { sentencesIn, supportingSentence } from '../claims/support';
import { splitNote } from '../markdown/front-matter';
import { fingerprint } from './learning-note';

const MAX_CLAIMS = 10;

const hashOf = (text: string): string => fingerprint(text.normalize().replace(/\s+/g, ' '));

/** How often each sentence stands in the texts. A whole body counts as one more sentence. */
function countsIn(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) {
    const sentences = sentencesIn(text).map((span) => text.slice(...span));
    for (const hash of [...sentences.map(hashOf), wholeHash(text)]) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  }
  return counts;
}

const wholeHash = (text: string): string => hashOf(`whole ${splitNote(text).body}`);

/** A source's text, and the part of it that was cited. */
export interface SourceText {
  text: string;
  cited?: string;
}

function supportIn({ text, cited }: SourceText, claims: readonly string[]): string[] {
  const within = cited ?? text;
  const supporting = claims.map((claim) => supportingSentence(within, claim)).filter((span) => span !== undefined);
  const spans = supporting.length > 0 || cited === undefined ? supporting : sentencesIn(cited).slice(0, MAX_CLAIMS);
  return spans.map((span) => hashOf(within.slice(...span)));
}

/**
 * Undefined without a source. Where no sentence clearly supports the fact, it rests on all of each source. A hash is
 * followed by its count, so that a rewritten "Status: open" is noticed though another remains.
 */
export function evidenceFor(fact: string, sources: readonly SourceText[]): string | undefined {
  const claims = sentencesIn(fact)
    .slice(0, MAX_CLAIMS)
    .map((span) => fact.slice(...span));
  const texts = sources.map(({ text }) => text);
  const supporting = sources.flatMap((source) => supportIn(source, claims));
  const hashes = new Set(supporting.length > 0 ? supporting : texts.map(wholeHash));
  const counts = countsIn(texts);
  return [...hashes].map((hash) => `${hash}:${counts.get(hash) ?? 0}`).join(' ') || undefined;
}

export function evidenceStands(evidence: string, texts: readonly string[]): boolean {
  const counts = countsIn(texts);
  return [...evidence.matchAll(/(v1-\w+):(\d+)/g)].every(
    ([, hash = '', count]) => (counts.get(hash) ?? 0) >= Number(count),
  );
}
