import { asObsidianSpells, folderOf, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { getOrSet } from '../platform/collections';
import type { Move } from './match';

/** Moves that were detected together. They apply at once, so two files can swap names. */
export interface MoveBatch {
  at: number;
  moves: Move[];
}

const MAX_MOVES = 20_000;

type KeyOf = (path: string) => string;

const targetsOf = (moves: Move[], key: KeyOf): Map<string, string> =>
  new Map(moves.map(({ from, to }) => [key(from), to]));

/** Finds a path's destination, by its own move or its nearest moved ancestor's. Undefined if neither moved. */
function destinationOf(path: string, key: KeyOf): (targets: Map<string, string>) => string | undefined {
  const origins = [path, ...ancestorsOf(path)].map((each) => ({ key: key(each), rest: path.slice(each.length) }));
  return (targets) => {
    const moved = origins.find(({ key }) => targets.has(key));
    return moved && targets.get(moved.key) + moved.rest;
  };
}

export function moveLookup(moves: Move[], key: KeyOf): (path: string) => string | undefined {
  const targets = targetsOf(moves, key);
  return (path) => destinationOf(path, key)(targets);
}

/** The detected moves, oldest first. They let a path and a time identify a file across renames. */
export class MoveJournal {
  readonly batches: MoveBatch[] = [];
  private readonly targets = new WeakMap<MoveBatch, Map<string, string>>();

  add(moves: Move[], at: number): void {
    const byOrigin = new Map(moves.map(({ from, to }) => [from, to]));
    const own = moves.filter(({ from, to }) => `${byOrigin.get(folderOf(from))}/${nameOf(from)}` !== to);
    if (own.length > 0) this.batches.push({ at, moves: own });
    let count = 0;
    this.batches.splice(
      0,
      this.batches.findLastIndex(({ moves }) => (count += moves.length) > MAX_MOVES),
    );
  }

  since(time: number): MoveBatch[] {
    return this.batches.slice(this.batches.findLastIndex(({ at }) => at < time) + 1);
  }

  /** Obsidian reports each rename by itself, so there may be thousands of batches, and few concern this path. */
  follow(path: string, time: number): string {
    let destinationIn = destinationOf(path, asObsidianSpells);
    for (const batch of this.since(time)) {
      const next = destinationIn(getOrSet(this.targets, batch, () => targetsOf(batch.moves, asObsidianSpells)));
      if (next !== undefined) destinationIn = destinationOf((path = next), asObsidianSpells);
    }
    return path;
  }
}
