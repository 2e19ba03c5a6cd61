import type { Matches } from './matches';
import { Ties, type Strength, type Tie } from './ties';
import { OWN, PLACES, STEP, STOP, type StepSigns } from './weights';
import type { Word } from './words';

export interface Ranked {
  path: string;
  /** The chance that it is the note to start from. */
  first: number;
  /** The chance that it is needed after another. */
  later: number;
}

/** A line of reading: notes that together may answer the query. */
interface Chain {
  paths: string[];
  chance: number;
}

/** How many of the best matches are read closely, and how many more may continue a chain. */
const CLOSELY_READ = 24;
const MOST_NAMED = 8;
const POOL = 150;
/** How many chains of each length are continued. */
const BEAM = 5;
/** A longer note holds the words of many titles by chance. */
const TERMS_IN_SHORT_NOTE = 150;
/** A shared name weaker than this is not enough by itself. */
const MIN_LONE_TIE = 0.6;

const weigh = <Signs extends Record<string, number>>(weights: Signs, signs: Signs): number =>
  Object.keys(weights).reduce((sum, name) => sum + (weights[name] ?? 0) * (signs[name] ?? 0), 0);

function softmax(scores: readonly number[]): number[] {
  const top = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

/**
 * Ranks as a person would read: start from a note that matches, then go on to one that it leads to or that covers
 * what is left of the query. A note's score is its chance of standing anywhere in such a chain, of up to three notes.
 */
export class Ranking {
  readonly starts: string[];
  private readonly pool: string[];
  private readonly ties: Ties;
  private readonly knownTies = new Map<string, Map<string, Tie>>();

  /** `required` are the only notes that may match directly. */
  constructor(
    private readonly matches: Matches,
    required?: string[],
  ) {
    const named = required ? [] : [...matches.titled.slice(0, CLOSELY_READ), ...matches.mostNamed(MOST_NAMED)];
    const ranked = required ?? matches.ranked;
    this.starts = [...new Set([...named, ...ranked.slice(0, CLOSELY_READ)])];
    this.pool = [...new Set([...named, ...ranked.slice(0, POOL)])];
    this.ties = new Ties(matches);
  }

  async rank(): Promise<Ranked[]> {
    const { library } = this.matches;
    this.matches.complete(this.pool);
    await library.open(this.starts);
    const chances = softmax(this.starts.map((path) => weigh(OWN, this.matches.signs(path))));
    let chains = this.starts.map((path, at) => ({ paths: [path], chance: chances[at] ?? 0 }));
    const ranked = new Map(this.pool.map((path, at) => [path, { path, first: chances[at] ?? 0, later: 0 }]));
    for (const weight of PLACES) {
      const beam = chains.sort((a, b) => b.chance - a.chance).slice(0, BEAM);
      const read = [...new Set(beam.flatMap(({ paths }) => paths))];
      await library.open(read);
      this.matches.complete(read.flatMap((path) => [...this.tiesFrom(path).keys()]));
      chains = beam.flatMap((chain) => this.continuations(chain));
      for (const { paths, chance } of chains) {
        const path = paths.at(-1) ?? '';
        const entry = ranked.get(path) ?? { path, first: 0, later: 0 };
        ranked.set(path, { ...entry, later: entry.later + weight * chance });
      }
    }
    // The likeliest start stays ahead of the notes that it leads to.
    const [start, ...others] = [...ranked.values()].sort((a, b) => b.first - a.first);
    return start ? [start, ...others.sort((a, b) => b.first + b.later - (a.first + a.later))] : [];
  }

  /** The note must have been opened. */
  tiesFrom(path: string): Map<string, Tie> {
    let ties = this.knownTies.get(path);
    if (!ties) this.knownTies.set(path, (ties = this.ties.from(path, this.starts)));
    return ties;
  }

  /** Each note that could come next, with what speaks for it. */
  steps(paths: readonly string[]): Map<string, StepSigns> {
    const { matches } = this;
    const covered = matches.query.terms.map((_, at) => paths.some((path) => matches.scores(path)[at]));
    const tiesOfChain = paths.map((path) => this.tiesFrom(path));
    const candidates = new Set([...this.pool, ...tiesOfChain.flatMap((ties) => [...ties.keys()])]);
    const read = paths.map((path) => matches.termsHeld(path));
    const steps = new Map<string, StepSigns>();
    for (const path of candidates) {
      if (paths.includes(path)) continue;
      const strongest = (kind: Strength | 'context'): number =>
        tiesOfChain.reduce((best, ties) => Math.max(best, ties.get(path)?.[kind] ?? 0), 0);
      const [outward, inward, shared] = [strongest('outward'), strongest('inward'), strongest('shared')];
      const fresh = matches.scores(path).reduce((sum, score, at) => (covered[at] ? sum : sum + score), 0);

      if (fresh + outward + inward + matches.naming(path) === 0 && shared < MIN_LONE_TIE) continue;
      steps.set(path, {
        fresh,
        named: matches.naming(path),
        outward,
        inward,
        shared,
        context: strongest('context'),
        echoed: this.echoed(path, read),
        tiedAndFresh: Math.max(outward, inward, shared) * Math.sqrt(fresh),
        hub: matches.hubness(path),
        template: Number(matches.isTemplate(path)),
      });
    }
    return steps;
  }

  /** People shorten, inflect and reorder a title, which then is no mention but still points to the note. */
  private echoed(path: string, read: readonly Set<string>[]): number {
    const { library } = this.matches;
    const title = this.matches.titleWords(path);
    const isRead = ({ term }: Word): boolean => read.some((terms) => terms.has(term));
    if (!title.some(isRead)) return 0;
    const rarity = (words: Word[]): number =>
      words.reduce((sum, { term }) => sum + library.rarity(library.frequency(term)), 0);
    const held = rarity(title.filter(isRead));
    const brevity = Math.min(1, ...read.map((terms) => TERMS_IN_SHORT_NOTE / terms.size));
    return held && (held / rarity(title)) ** 2 * Math.min(1, held) * brevity;
  }

  private continuations({ paths, chance }: Chain): Chain[] {
    const steps = [...this.steps(paths)];
    const answered = Math.max(...paths.map((path) => this.matches.signs(path).sentence));
    const chances = softmax([...steps.map(([, signs]) => weigh(STEP, signs)), weigh(STOP, { base: 1, answered })]);
    return steps.map(([path], at) => ({ paths: [...paths, path], chance: chance * (chances[at] ?? 0) }));
  }
}
