import { asObsidianSpells, folderOf, nameOf } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import type { Move } from './match';

/** Moves that were detected together. They apply at once, so two files can swap names. */
export interface MoveBatch {
  at: number;
  moves: Move[];
}

const MAX_MOVES = 20_000;

/** Maps a path to its destination, by its own move or its nearest moved ancestor's. Undefined if neither moved. */
export function moveLookup(moves: Move[], key: (path: string) => string): (path: string) => string | undefined {
  const byOrigin = new Map(moves.map(({ from, to }) => [key(from), to]));
  return (path) => {
    const moved = [path, ...ancestorsOf(path)].find((each) => byOrigin.has(key(each)));
    return moved && byOrigin.get(key(moved)) + path.slice(moved.length);
  };
}

/** The detected moves, oldest first. They let a path and a time identify a file across renames. */
export class MoveJournal {
  readonly batches: MoveBatch[] = [];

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

  follow(path: string, time: number): string {
    return this.since(time).reduce((last, { moves }) => moveLookup(moves, asObsidianSpells)(last) ?? last, path);
  }
}
