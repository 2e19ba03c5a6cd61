/**
 * Which sentences of its sources a learning rests on. They are kept as hashes: a quotation would still reach the model
 * once its note had been made private.
 */
import { sentencesOf } from '../claims/sentences';
import { bestSupport, MAX_SENTENCES, supportFor } from '../claims/support';
import { splitNote } from '../markdown/front-matter';
import { countsOf } from '../platform/collections';
import { eachYielding, mapYielding } from '../platform/yield-to-ui';
import { fingerprint } from './learning-note';

const MAX_CLAIMS = 10;

const hashOf = (text: string): string => fingerprint(text.normalize().replace(/\s+/g, ' '));

async function sentencesIn(text: string): Promise<string[]> {
  const sentences: string[] = [];
  await eachYielding(text.match(/[^\r\n]+/g) ?? [], (line) => {
    for (const span of sentencesOf(line)) sentences.push(line.slice(...span));
  });
  return sentences;
}

/** How often each sentence stands in the texts. A whole body counts as one more sentence. */
async function countsIn(texts: readonly string[]): Promise<Map<string, number>> {
  const hashes = await mapYielding(texts, async (text) => [
    ...(await mapYielding(await sentencesIn(text), hashOf)),
    wholeHash(text),
  ]);
  return countsOf(hashes.flat());
}

const wholeHash = (text: string): string => hashOf(`whole ${splitNote(text).body}`);

/** A source's text, and the part of it that was cited. */
export interface SourceText {
  text: string;
  cited?: string;
}

async function supportIn({ text, cited }: SourceText, claims: readonly string[]): Promise<string[]> {
  const sentences = (await sentencesIn(cited ?? text)).slice(0, MAX_SENTENCES);
  const best = await mapYielding(claims, async (claim) =>
    bestSupport(sentences, await mapYielding(sentences, supportFor(claim))),
  );
  const supporting = best.filter((sentence) => sentence !== undefined);
  return (supporting.length > 0 || cited === undefined ? supporting : sentences.slice(0, MAX_CLAIMS)).map(hashOf);
}

/**
 * Undefined without a source. Where no sentence clearly supports the fact, it rests on all of each source. A hash is
 * followed by its count, so that a rewritten "Status: open" is noticed though another remains.
 */
export async function evidenceFor(fact: string, sources: readonly SourceText[]): Promise<string | undefined> {
  const claims = (await sentencesIn(fact)).slice(0, MAX_CLAIMS);
  const texts = sources.map(({ text }) => text);
  const supporting = (await mapYielding(sources, (source) => supportIn(source, claims))).flat();
  const hashes = new Set(supporting.length > 0 ? supporting : texts.map(wholeHash));
  const counts = await countsIn(texts);
  return [...hashes].map((hash) => `${hash}:${counts.get(hash) ?? 0}`).join(' ') || undefined;
}

export async function evidenceStands(evidence: string, texts: readonly string[]): Promise<boolean> {
  const counts = await countsIn(texts);
  return [...evidence.matchAll(/(v1-\w+):(\d+)/g)].every(
    ([, hash = '', count]) => (counts.get(hash) ?? 0) >= Number(count),
  );
}
