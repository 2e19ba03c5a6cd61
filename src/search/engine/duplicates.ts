/** Near-duplicate notes. MinHash over the index finds the likely pairs, so that only those are read. */
import { splitNote } from '../../markdown/front-matter';
import { ngramsOf, wordsOf } from '../../text/words';
import type { NotePair } from '../search';
import type { Corpus } from './corpus';
import type { TextIndex } from './text-index';

/** Two notes that share 70% of their terms agree in some band 99 times in 100. */
const [BANDS, HASHES_PER_BAND] = [12, 3];
const HASHES = BANDS * HASHES_PER_BAND;
const NO_HASH = 2 ** 31 - 1;
/** Notes whose signatures agree less than this are not read. */
const MIN_AGREEMENT = 0.45;
/** In a band, each note is tried against this many before it, which keeps a thousand copies from making half a million pairs. */
const MAX_TRIED = 8;
/** A term that more of the notes hold would put unrelated ones in the same band. */
const COMMON = { share: 0.05, atLeast: 200 };
const MIN_OVERLAP = 0.6;
/** Shorter notes are alike by chance. */
const MIN_NGRAMS = 5;
const MAX_PAIRS_READ = 2000;
const BATCH = 50;

/** MurmurHash3's last step, in 31 bits. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 1;
}

/** For each document in turn, the least of each hash over its terms. */
function signaturesOf(index: TextIndex): Int32Array {
  const signatures = new Int32Array(index.numberLimit * HASHES).fill(NO_HASH);
  const most = Math.max(COMMON.atLeast, COMMON.share * index.documentCount);
  const hashes = new Int32Array(HASHES);
  let seed = 0;
  for (const numbers of index.holdersOfEachTerm()) {
    if (numbers.length > most) continue;
    for (let at = 0; at < HASHES; at++) hashes[at] = mix(++seed);
    for (const number of numbers) {
      for (let at = 0, slot = number * HASHES; at < HASHES; at++, slot++)
        signatures[slot] = Math.min(signatures[slot] ?? 0, hashes[at] ?? 0);
    }
  }
  return signatures;
}

/** The likeliest first. */
function likelyPairs(paths: readonly string[], index: TextIndex): [string, string][] {
  const all = signaturesOf(index);
  const bands = new Map<number, { path: string; signature: Int32Array }[]>();
  const pairs: { pair: [string, string]; agreement: number }[] = [];
  for (const path of paths) {
    const start = (index.numberOf(path) ?? index.numberLimit) * HASHES;
    const signature = all.subarray(start, start + HASHES);
    if ((signature[0] ?? NO_HASH) === NO_HASH) continue;
    const tried = new Map<string, number>();
    for (let at = 0; at < HASHES; at += HASHES_PER_BAND) {
      const key = signature.subarray(at, at + HASHES_PER_BAND).reduce((sum, hash) => mix(sum ^ hash), at);
      const band = bands.get(key) ?? [];
      for (const other of band)
        tried.set(other.path, signature.filter((hash, place) => hash === other.signature[place]).length / HASHES);
      if (band.length < MAX_TRIED) bands.set(key, [...band, { path, signature }]);
    }
    const [closest] = [...tried].sort(([, a], [, b]) => b - a);
    if (closest && closest[1] >= MIN_AGREEMENT) pairs.push({ pair: [closest[0], path], agreement: closest[1] });
  }
  return pairs.sort((a, b) => b.agreement - a.agreement).map(({ pair }) => pair);
}

/** The Jaccard index of the n-grams of two notes' text, less their properties. */
function overlapOf(texts: (string | string[])[]): number {
  const [one = new Set<number>(), other = new Set<number>()] = texts.map(
    (text) => new Set(ngramsOf(wordsOf(splitNote([text].flat().join('\n')).body))),
  );
  const shared = [...one].filter((ngram) => other.has(ngram)).length;
  return shared < MIN_NGRAMS ? 0 : shared / (one.size + other.size - shared);
}

/** Each note is paired with the closest of those before it. The most alike come first. */
export async function duplicates(
  paths: readonly string[],
  corpus: Corpus,
): Promise<{ pairs: NotePair[]; isCut: boolean }> {
  const likely = likelyPairs(paths, corpus.index);
  const found: { from: string; to: string; overlap: number }[] = [];
  for (let start = 0; start < Math.min(likely.length, MAX_PAIRS_READ); start += BATCH) {
    const batch = likely.slice(start, start + BATCH);
    const texts = await corpus.contents(batch.flat());
    found.push(...batch.map(([from, to], at) => ({ from, to, overlap: overlapOf(texts.slice(2 * at, 2 * at + 2)) })));
  }
  const pairs = found
    .filter(({ overlap }) => overlap >= MIN_OVERLAP)
    .sort((a, b) => b.overlap - a.overlap)
    .map(({ from, to, overlap }) => ({ from: { path: from }, to, why: { overlap } }));
  return { pairs, isCut: likely.length > MAX_PAIRS_READ };
}
