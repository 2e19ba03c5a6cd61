/** Tells a passage from other lines with the same words, by the lines around it. Lines are hashes, none of them blank. */
import type { Span } from '../text/span';
import type { Surroundings } from './anchor';

/** A place where the passage's words stand now. */
export interface Candidate {
  index: number;
  /** Its lines are as they were, with nothing added before or after the passage. */
  intact: boolean;
}

/** The nearest landmarks above and below some lines, or else the ends of the file: `here`, and in the other version. */
interface Gap {
  here: Span;
  there: Span;
}

/** For each line that stands once in both versions, its index in `to` by its index in `from`. */
function landmarks(from: string[], to: string[]): Map<number, number> {
  const once = (hashes: string[]): Map<string, number> => {
    const places = new Map<string, number>();
    hashes.forEach((hash, index) => places.set(hash, places.has(hash) ? -1 : index));
    return places;
  };
  const there = once(to);
  const pairs = [...once(from)].map(([hash, index]): [number, number] => [index, there.get(hash) ?? -1]);
  return new Map(pairs.filter((pair) => !pair.includes(-1)));
}

/** Gives the gap around the `length` lines from an index of `from`. */
function gapsIn(from: string[], to: string[], length: number): (index: number) => Gap {
  const marks = landmarks(from, to);
  return (index) => {
    let [above, below] = [index - 1, index + length];
    while (above >= 0 && !marks.has(above)) above--;
    while (below < from.length && !marks.has(below)) below++;
    return { here: [above, below], there: [marks.get(above) ?? -1, marks.get(below) ?? to.length] };
  };
}

const isIn = (index: number, [above, below]: Span): boolean => above < index && index < below;
const sizeOf = ([above, below]: Span): number => below - above - 1;
const holdsAnyBut = (known: Set<string>, lines: string[], [above, below]: Span): boolean =>
  lines.slice(above + 1, below).some((hash) => !known.has(hash));

/** A note as it was when the passage was given, and as it is now. */
export class Versions {
  private readonly old: string[];
  /** Where the passage stood. */
  private readonly self: number;
  private readonly length: number;
  /** Where the same lines stood, the passage's own place included. */
  private readonly twins: number[];
  private readonly partial: boolean;
  private readonly gapAt: (index: number) => Gap;

  /** `distinctive` says that the passage is too long to be written again by chance. */
  constructor(
    { before, own, after, partial }: Surroundings,
    private readonly now: string[],
    private readonly distinctive: boolean,
  ) {
    const old = [...before, ...own, ...after];
    this.old = old;
    this.self = before.length;
    this.length = own.length;
    this.partial = partial ?? false;
    this.twins = old.flatMap((_, index) => (own.every((hash, offset) => old[index + offset] === hash) ? index : []));
    this.gapAt = gapsIn(now, old, own.length);
  }

  /** The candidate that is the passage. Undefined when none is, or when that cannot be told. */
  choose<Each extends Candidate>(all: Each[]): Each | undefined {
    const candidates = all.filter((candidate) => this.isCredible(candidate));
    const placed = candidates.filter((candidate) => this.standsInPlace(candidate, candidates));
    if (this.twins.length > 1) {
      const only = placed.length === 1 ? placed.find((candidate) => !this.fitsTwinBetter(candidate)) : undefined;
      return only ?? this.afterReordering(candidates);
    }
    if (this.partial) {
      const likely = placed.length > 0 || !this.distinctive ? placed : candidates;
      return likely.length === 1 ? likely[0] : undefined;
    }
    // It had no twin, so any other candidate is a copy that was made since.
    const likely = placed.length > 0 ? placed : candidates.filter((candidate) => this.mayHaveMoved(candidate));
    return likely.toSorted((a, b) => this.neighboursKept(b) - this.neighboursKept(a))[0];
  }

  /** A few words within an edited line may be part of a neighbour, unless that line stands just where they stood. */
  private isCredible({ index, intact }: Candidate): boolean {
    if (intact || this.distinctive) return true;
    const { here, there } = this.gapAt(index);
    const isThere = index - here[0] === this.self - there[0] || index - here[1] === this.self - there[1];
    return isThere && (sizeOf(here) >= sizeOf(there) || !this.hasLostNeighbour(there));
  }

  private hasLostNeighbour(gap: Span): boolean {
    return holdsAnyBut(new Set([...this.now, ...this.old.slice(this.self, this.self + this.length)]), this.old, gap);
  }

  /** Where the lines from a candidate to the landmark above (0) or below (1) are unchanged, they say which twin it is. */
  private twinBy(side: 0 | 1, { index }: Candidate): number | undefined {
    const { now, old } = this;
    const { here, there } = this.gapAt(index);
    const shift = there[side] - here[side];
    const [start, end] = side === 0 ? [here[0] + 1, index] : [index + this.length, here[1]];
    const isKnown = !this.partial || now[here[side]] !== undefined;
    const isSame = now.slice(start, end).every((hash, offset) => hash === old[start + offset + shift]);
    return isKnown && isSame && this.twins.includes(index + shift) ? index + shift : undefined;
  }

  /** Sections that have changed places take their first lines along, so each twin is still under what it was under. */
  private afterReordering<Each extends Candidate>(candidates: Each[]): Each | undefined {
    const origins = candidates.map((candidate) => this.twinBy(0, candidate));
    const isWhole = origins.length === this.twins.length && this.twins.every((twin) => origins.includes(twin));
    return isWhole ? candidates[origins.indexOf(this.self)] : undefined;
  }

  private standsInPlace(candidate: Candidate, candidates: Candidate[]): boolean {
    const { self, twins, partial } = this;
    const { index } = candidate;
    const { here, there } = this.gapAt(index);
    const votes = [this.twinBy(0, candidate), this.twinBy(1, candidate)].filter((vote) => vote !== undefined);
    if (votes.length > 0) return votes.every((vote) => vote === self);
    // Otherwise their order says it, if there are as many as there were.
    const were = twins.filter((twin) => isIn(twin, there));
    const are = candidates.map((each) => each.index).filter((each) => isIn(each, here));
    return !partial && were.length === are.length && were[are.indexOf(index)] === self;
  }

  /** Not if it was rewritten where it stood, and the candidate is a line that has come to read like it. */
  private mayHaveMoved({ index }: Candidate): boolean {
    const { now, old } = this;
    const known = new Set(old);
    const home = gapsIn(old, now, this.length)(this.self);
    const isRewritten = sizeOf(home.there) >= sizeOf(home.here) && holdsAnyBut(known, now, home.there);
    if (!isRewritten || isIn(index, home.there)) return true;
    const { here, there } = this.gapAt(index);
    return this.distinctive && !holdsAnyBut(known, now, here) && !this.hasLostNeighbour(there);
  }

  private fitsTwinBetter(candidate: Candidate): boolean {
    return this.twins.some((twin) => this.neighboursKept(candidate, twin) > this.neighboursKept(candidate));
  }

  /** How many of the two lines on each side are those that stood around the passage, or around a twin. */
  private neighboursKept({ index }: Candidate, place = this.self): number {
    const steps = [-2, -1, this.length, this.length + 1];
    return steps.filter((step) => this.now[index + step] === this.old[place + step]).length;
  }
}
