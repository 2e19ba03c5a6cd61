import type { Candidates } from './candidates';
import type { Features } from './features';
import { POSITION_WEIGHTS, type Weights } from './weights';

export interface Ranked {
  path: string;
  /** The probability that it starts a chain. */
  first: number;
  /** The weighted probability that it follows another note. */
  later: number;
}

/** Notes that together may answer the query, each reached from those before it. */
interface Chain {
  paths: string[];
  probability: number;
}

const BEAM_WIDTH = 5;
/** A chain this much less likely than the best is not worth reading on for. */
const MIN_RELATIVE_PROBABILITY = 0.02;
/** How sure it can be that a query wants a subject, and how many notes it then wants. */
const SUBJECT = { certainty: 0.98, notes: 4 };
/** A query was copied from a note that holds this share of its n-grams. */
const COPIED = 0.9;

const dot = <Vector extends Record<string, number>>(weights: Vector, features: Vector): number =>
  Object.keys(weights).reduce((sum, name) => sum + (weights[name] ?? 0) * (features[name] ?? 0), 0);

export function softmax(scores: readonly number[]): number[] {
  const top = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

function extend({ paths, probability }: Chain, features: Features, weights: Weights): Chain[] {
  const next = [...features.next(paths)];
  const scores = next.map(([, values]) => dot(weights.next, values));
  const shares = softmax([...scores, dot(weights.stop, features.stop(paths))]);
  return next.map(([path], at) => ({ paths: [...paths, path], probability: probability * (shares[at] ?? 0) }));
}

/**
 * A beam search over chains of up to three notes: one that matches, then others that it leads to or that cover the rest
 * of the query. A note's score is its probability of being anywhere in a chain.
 */
async function rankChains(
  { starts, pool }: Candidates,
  features: Features,
  weights: Weights,
): Promise<Map<string, Ranked>> {
  const shares = softmax(starts.map((path) => dot(weights.start, features.start(path))));
  let chains = starts.map((path, at) => ({ paths: [path], probability: shares[at] ?? 0 }));
  const ranked = new Map(pool.map((path, at) => [path, { path, first: shares[at] ?? 0, later: 0 }]));
  for (const weight of POSITION_WEIGHTS) {
    const least = MIN_RELATIVE_PROBABILITY * chains.reduce((best, { probability }) => Math.max(best, probability), 0);
    const beam = chains
      .filter(({ probability }) => probability >= least)
      .sort((a, b) => b.probability - a.probability)
      .slice(0, BEAM_WIDTH);
    await features.loadChain(beam.flatMap(({ paths }) => paths));
    chains = beam.flatMap((chain) => extend(chain, features, weights));
    for (const { paths, probability } of chains) {
      const path = paths.at(-1) ?? '';
      const entry = ranked.get(path) ?? { path, first: 0, later: 0 };
      ranked.set(path, { ...entry, later: entry.later + weight * probability });
    }
  }
  return ranked;
}

/**
 * A question wants a chain of notes. A few words want the notes on their subject, and so does a text copied from a
 * note, which leaves nothing for a chain to add. The two rankings are mixed by how much the query looks like each.
 */
export async function rank(candidates: Candidates, features: Features, weights: Weights): Promise<Ranked[]> {
  const inChains = await rankChains(candidates, features, weights);
  const subjects = [...(await features.subject())];
  const shares = softmax(subjects.map(([, values]) => dot(weights.subject, values)));
  const onSubject = new Map(subjects.map(([path], at) => [path, shares[at] ?? 0]));
  const brevity = SUBJECT.certainty * features.brevity;
  const isCopied = candidates.starts.some((path) => features.start(path).ngrams >= COPIED);
  const wantsSubject = isCopied ? SUBJECT.certainty : brevity;
  const scored = [...new Set([...inChains.keys(), ...onSubject.keys()])].map((path) => {
    const ranked = inChains.get(path) ?? { path, first: 0, later: 0 };
    const subject = onSubject.get(path) ?? 0;
    return {
      ranked,
      lead: candidates.isMatch(path) ? (1 - brevity) * ranked.first + brevity * subject : 0,
      score: (1 - wantsSubject) * (ranked.first + ranked.later) + wantsSubject * SUBJECT.notes * subject,
    };
  });
  // The likeliest start stays ahead of the notes that it leads to.
  const [start, ...others] = scored.sort((a, b) => b.lead - a.lead);
  return start ? [start, ...others.sort((a, b) => b.score - a.score)].map(({ ranked }) => ranked) : [];
}
