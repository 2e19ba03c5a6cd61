/** Compares the vault with its last snapshot, and reports moves, deletions and files that may be private. */
import { asObsidianSpells, hasDotName } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { filterYielding, mapYielding, yieldToUi } from '../platform/yield-to-ui';
import { TRASH } from '../vault/place';
import type { IdentityDisk } from './disk';
import { findPossiblyPrivate } from './possibly-private';
import type { DetectedChanges } from './follow-settings';
import { FormerPaths } from './former-paths';
import { MoveJournal, moveLookup, type MoveBatch } from './journal';
import { matchMoves, type Move } from './match';
import { isShownFile, marksOf, nameMark, sizesIn } from './note-marks';
import { VaultSnapshot, type SnapshotDiff, type Entry } from './snapshot';

/** Whether the settings make a path private. The note's own `private` property is not considered. */
export type IsPrivate = (entry: Pick<Entry, 'path' | 'kind'>) => boolean;

/** Remembered because sync may bring it back elsewhere. The journal records it as moved to `address`. */
interface RemovedEntry extends Entry {
  address: string;
  private: boolean;
}

export interface Rename extends Move {
  kind: Entry['kind'];
  at: number;
}

type Stored =
  | { format: number }
  | { entry: Entry; private?: boolean }
  | { departed: RemovedEntry }
  | { batch: MoveBatch }
  | { seenPrivate: [string, number] }
  | { settled: string[] };

const FORMAT = 1;
/** No path in a vault starts with this. */
const REMOVED_PREFIX = '/gone';
/** The longest expected gap between the deletion and the creation that make up a synced move. */
const RECENT_MS = 10 * 60_000;
const MAX_REMOVED = 5000;

const NO_CHANGES: DetectedChanges = {
  moves: [],
  reported: false,
  deleted: [],
  stillPrivate: [],
  possiblyPrivate: [],
  namesakes: [],
  lost: [],
};

const pathsOf = (entries: Entry[]): Set<string> => new Set(entries.map(({ path }) => path));

const isRemoved = (entry: Entry): entry is RemovedEntry => 'address' in entry;

/** Some editors save by renaming the note to `note.md~` and writing it anew. */
const isBackup = (from: Entry, to: Entry): boolean => from.kind === 'file' && to.path.startsWith(from.path);

export class MoveTracker {
  readonly snapshot: VaultSnapshot;
  readonly formerPaths: FormerPaths;
  /** Paths that the plugin is about to create. */
  readonly expected = new Set<string>();
  /** A private file is known in memory that is not yet known on disk. */
  hasUnsavedFingerprints = false;
  saving = Promise.resolve();
  private readonly journal = new MoveJournal();
  /** The settings are stored apart from the snapshot, and may no longer name the paths at which it has these. */
  private readonly storedAsPrivate = new Set<Entry>();
  /** The marks of other devices that need no question: alone if this one has seen the note too, or else with a path. */
  private settled = new Set<string>();
  /** Another device may repeat one of these after the user has released its note here. */
  private readonly ownMarks = new Set<string>();
  private markedSizes = new Set<number>();
  private firstScanEndedAt = 0;
  private departed: RemovedEntry[] = [];
  private arrivals: { path: string; at: number }[] = [];
  private recentMoves: (Move & { at: number })[] = [];

  constructor(
    private readonly disk: IdentityDisk,
    isSkipped: (path: string) => boolean,
    private readonly isTemplate: (path: string) => boolean,
  ) {
    this.snapshot = new VaultSnapshot(isSkipped);
    this.formerPaths = new FormerPaths(this.snapshot);
  }

  follow(path: string, time: number): string | null {
    const now = this.journal.follow(path, time);
    return now.startsWith(REMOVED_PREFIX) ? null : now;
  }

  /** The ordinary paths from which something has moved to a private place since that time. */
  movedToPrivate(time: number, isPrivate: IsPrivate): string[] {
    const isPrivateByPath = (path: string): boolean => isPrivate({ path, kind: 'folder' });
    return this.journal
      .since(time)
      .flatMap(({ moves }) => moves)
      .filter(({ from, to }) => !from.startsWith(REMOVED_PREFIX) && !to.startsWith(REMOVED_PREFIX))
      .flatMap(({ from, to }) => (isPrivateByPath(to) && !isPrivateByPath(from) ? from : []));
  }

  /** Whether a private file of this size has vanished, or is known only elsewhere. Sync may have written it over another. */
  missesSize(size: number | undefined): boolean {
    if (this.markedSizes.has(size ?? 0)) return true;
    return this.departed.some((entry) => entry.private && entry.content && entry.size === size);
  }

  /** A rename that Obsidian reported. A comparison may have found it first. */
  async renamed({ from, to, kind, at }: Rename, isPrivate: IsPrivate): Promise<DetectedChanges> {
    const { snapshot } = this;
    const isUnseen = !snapshot.entries.has(to);
    const isNamesake = kind === 'file' && !isPrivate({ path: from, kind }) && this.wasLeft(to);
    if (isUnseen) snapshot.rename(from, to);
    // The first scan has nothing to compare with, so it misses moves made while it runs.
    if (isUnseen || at <= this.firstScanEndedAt) {
      this.journal.add([{ from, to }], at);
      this.recentMoves.push({ from, to, at });
      this.moveSettled([{ from, to }]);
    }
    const known = snapshot.subtree(to);
    await this.fingerprintPrivate(isPrivate, known);
    const moves = (known.length > 0 ? known : [{ path: to, kind }]).map(({ path, kind }) => ({
      from: from + path.slice(to.length),
      to: path,
      kind,
    }));
    const privateMoves = await filterYielding(moves, ({ from, kind }) => isPrivate({ path: from, kind }));
    const stillPrivate = privateMoves.map(({ to }) => to);
    return { ...NO_CHANGES, moves, reported: true, stillPrivate, namesakes: isNamesake ? [to] : [] };
  }

  /** `anyLost` says that a private folder is still missing. Null when nothing has changed. */
  async compare(changed: string[], isPrivate: IsPrivate, anyLost: boolean): Promise<DetectedChanges | null> {
    const { snapshot } = this;
    const isFirst = snapshot.entries.size === 0;
    const difference = await snapshot.update(this.disk, changed, ({ content }) => content !== undefined);
    if (isFirst) this.firstScanEndedAt = Date.now();
    const { removed, added, edited } = difference;
    await this.fingerprintPrivate(isPrivate, added);
    await this.fingerprint(edited.filter(isPrivate));
    const overwritten = [...edited, ...added].filter(({ kind, size }) => kind === 'file' && this.missesSize(size));
    const rewritten = [...difference.filled, ...overwritten].filter((entry) => !isPrivate(entry));
    const isPlain = isFirst || removed.length + added.length + rewritten.length === 0;
    const changes = isPlain ? NO_CHANGES : await this.classifyChanges(difference, rewritten, isPrivate, anyLost);
    this.storedAsPrivate.clear();
    return removed.length + added.length + edited.length === 0 ? null : changes;
  }

  /**
   * What happened before the first scan is not known: a private folder that is gone may have become any part of the
   * vault, and the trash may hold notes of any.
   */
  beforeFirstScan(folders: string[], lost: string[]): DetectedChanges {
    const namesIn = (folder: string): string[] => this.snapshot.entries.get(folder)?.names ?? [];
    return {
      ...NO_CHANGES,
      lost,
      possiblyPrivate: lost.length > 0 ? namesIn('').filter((name) => !hasDotName(name)) : [],
      stillPrivate: folders.length > 0 ? namesIn(TRASH).map((name) => `${TRASH}/${name}`) : [],
    };
  }

  /** For other devices. A name that an ordinary file has too tells nothing. */
  async marks(isPrivateByPath: IsPrivate, heldBack: string[]): Promise<string[]> {
    const held = new Set(heldBack.flatMap((path) => this.snapshot.entries.get(path) ?? []));
    // What another device has reported is not reported back.
    for (const entry of held)
      if (marksOf(entry).some((mark) => this.settled.has(`${mark} ${entry.path}`))) held.delete(entry);
    await this.fingerprint([...held]);
    const isPrivate = (entry: Entry): boolean => held.has(entry) || isPrivateByPath(entry);
    const notes = await this.privateNotes(isPrivate);
    if (notes.length === 0) return [];
    const names = new Set(await mapYielding(await this.ordinaryFiles(isPrivate), nameMark));
    const marks = notes.flatMap(marksOf).filter((mark) => !names.has(mark));
    for (const mark of marks) this.ownMarks.add(mark);
    return marks;
  }

  /** Finds the files that other devices know as private notes, and this one does not. Each is reported once. */
  async recognise(marks: ReadonlySet<string>, isPrivate: IsPrivate): Promise<DetectedChanges | null> {
    const own = marks.size > 0 ? (await this.privateNotes(isPrivate)).flatMap(marksOf) : [];
    const earlier = this.settled;
    this.settled = new Set(
      [...earlier, ...own, ...this.ownMarks].filter((each) => marks.has(each.split(' ', 1)[0] ?? '')),
    );
    const unknown = [...marks].filter((mark) => !this.settled.has(mark));
    this.markedSizes = sizesIn(unknown);
    const files = unknown.length > 0 ? await this.ordinaryFiles(isPrivate) : [];
    await this.fingerprint(files.filter(({ size }) => this.markedSizes.has(size)));
    const found = await filterYielding(files, (entry) => {
      const matching = marksOf(entry).filter((mark) => marks.has(mark) && !this.settled.has(mark));
      const keys = matching.map((mark) => `${mark} ${entry.path}`);
      const isNew = keys.length > 0 && !keys.some((key) => this.settled.has(key));
      for (const key of keys) this.settled.add(key);
      return isNew;
    });
    if ([...this.settled].some((each) => !earlier.has(each))) this.hasUnsavedFingerprints = true;
    return found.length > 0 ? { ...NO_CHANGES, possiblyPrivate: found.map(({ path }) => path) } : null;
  }

  /** The user's answer about a file holds under its new name too. */
  private moveSettled(moves: Move[]): void {
    const movedTo = moveLookup(moves, asObsidianSpells);
    for (const key of [...this.settled]) {
      const start = key.indexOf(' ') + 1;
      const to = start > 0 && movedTo(key.slice(start));
      if (to) this.settled.add(key.slice(0, start) + to);
    }
  }

  private async privateNotes(isPrivate: (entry: Entry) => boolean): Promise<Entry[]> {
    const known = [...this.snapshot.entries.values(), ...this.departed].filter(({ content }) => content);
    return filterYielding(
      known,
      (entry) => (isRemoved(entry) ? entry.private : isPrivate(entry)) && !this.isTemplate(entry.path),
    );
  }

  private ordinaryFiles(isPrivate: (entry: Entry) => boolean): Promise<Entry[]> {
    return filterYielding(
      [...this.snapshot.entries.values()],
      (entry) => isShownFile(entry) && !isPrivate(entry) && !this.isTemplate(entry.path),
    );
  }

  async fingerprintPrivate(isPrivate: IsPrivate, entries = [...this.snapshot.entries.values()]): Promise<void> {
    const wanted = await filterYielding(entries, (entry) => entry.content === undefined && isPrivate(entry));
    if (await this.fingerprint(wanted)) this.hasUnsavedFingerprints = true;
  }

  private async classifyChanges(
    { removed, added }: SnapshotDiff,
    rewritten: Entry[],
    isPrivate: IsPrivate,
    anyLost: boolean,
  ): Promise<DetectedChanges> {
    const { entries } = this.snapshot;
    const now = Date.now();
    const [vacated, taken] = [pathsOf(removed), pathsOf(added)];
    const replaced = new Set([...removed, ...added].filter(({ path }) => vacated.has(path) && taken.has(path)));
    const fresh = added.filter((entry) => !replaced.has(entry));
    const wasPrivate = (entry: Entry): boolean =>
      isRemoved(entry) ? entry.private : isPrivate(entry) || this.storedAsPrivate.has(entry);
    const present = await filterYielding(
      [...entries.values()].filter(({ content }) => content),
      isPrivate,
    );
    const origins = [...removed, ...this.departed];
    if (present.length > 0 || origins.some(wasPrivate)) await this.fingerprint(fresh);

    this.arrivals = this.arrivals.filter(({ path, at }) => at > now - RECENT_MS && !vacated.has(path));
    this.recentMoves = this.recentMoves.filter(({ at }) => at > now - RECENT_MS);
    const recent = this.arrivals.flatMap(({ path }) => entries.get(path) ?? []);
    await yieldToUi();
    const pairs = matchMoves(origins, [...recent, ...added], (entry) => replaced.has(entry), this.recentMoves);
    await yieldToUi();
    const reached = pathsOf([...pairs.values()]);
    const moved = [...pairs].filter(([from, to]) => isRemoved(from) || !isBackup(from, to));
    const gone = removed
      .filter((entry) => !pairs.has(entry) && (!replaced.has(entry) || reached.has(entry.path)))
      .map((entry): RemovedEntry => ({
        ...entry,
        address: `${REMOVED_PREFIX}/${now}/${entry.path}`,
        private: wasPrivate(entry),
      }));
    const arrived = fresh.filter(({ path }) => !reached.has(path) && !this.expected.delete(path));
    const privatePairs = await filterYielding([...pairs], ([from]) => wasPrivate(from));
    const stillPrivate = new Set(privatePairs.map(([, to]) => to.path));
    const namesakes = await filterYielding(
      fresh,
      (entry) => entry.kind === 'file' && isPrivate(entry) && !stillPrivate.has(entry.path) && this.wasLeft(entry.path),
    );
    this.remember(moved, gone, arrived, now);
    this.formerPaths.matchByName(
      [...gone, ...this.departed],
      await filterYielding([...arrived, ...recent], isPrivate),
      now,
    );

    const vanished = gone.filter(wasPrivate);
    const suspects = [...rewritten, ...(await this.ofSameSize(vanished))];
    await this.fingerprint(vanished.length > 0 ? [...suspects, ...recent] : suspects);

    // A new folder that non-private notes were moved into is not held back.
    const ordinary = new Set(moved.flatMap(([from, to]) => (wasPrivate(from) ? [] : ancestorsOf(to.path))));
    const isUnexplained = ({ path }: Entry): boolean => !reached.has(path) && !ordinary.has(path);
    return {
      moves: moved.map(([from, to]) => ({ from: from.path, to: to.path })),
      reported: false,
      deleted: gone.map(({ path }) => path),
      stillPrivate: [...stillPrivate],
      namesakes: namesakes.map(({ path }) => path),
      ...(await findPossiblyPrivate({
        arrived: arrived.filter(isUnexplained),
        earlier: recent.filter(isUnexplained),
        older:
          vanished.length > 0 ? [...entries.values()].filter((entry) => entry.content && isUnexplained(entry)) : [],
        rewritten: suspects.filter(isUnexplained),
        vanished,
        missing: this.departed.filter(wasPrivate),
        present: present.filter(({ path }) => !this.isTemplate(path)),
        anyLost,
      })),
    };
  }

  /** Whether a file has ever moved or vanished from this path. */
  private wasLeft(path: string): boolean {
    return this.journal.batches.some(({ moves }) => moves.some(({ from }) => from === path));
  }

  /** The files over which sync may have written one of these. The snapshot does not notice edits by itself. */
  private async ofSameSize(vanished: Entry[]): Promise<Entry[]> {
    const sizes = new Set(vanished.flatMap(({ content, size }) => (content ? size : [])));
    if (sizes.size === 0) return [];
    const files = [...this.snapshot.entries.values()].filter(({ kind }) => kind === 'file');
    const found = await this.disk.stat(files.map(({ path }) => path));
    return files.filter((_, at) => sizes.has(found[at]?.size ?? 0));
  }

  private remember(moved: [Entry, Entry][], gone: RemovedEntry[], arrived: Entry[], at: number): void {
    const [origins, reached] = [new Set(moved.map(([from]) => from)), pathsOf(moved.map(([, to]) => to))];
    const moves = moved.map(([from, to]) => ({ from: isRemoved(from) ? from.address : from.path, to: to.path }));
    this.journal.add([...moves, ...gone.map(({ path, address }) => ({ from: path, to: address }))], at);
    this.moveSettled(moves);
    this.recentMoves = this.recentMoves.concat(moved.map(([from, to]) => ({ from: from.path, to: to.path, at })));
    this.arrivals = [
      ...this.arrivals.filter(({ path }) => !reached.has(path)),
      ...arrived.map(({ path }) => ({ path, at })),
    ];
    this.departed = [...this.departed.filter((entry) => !origins.has(entry)), ...gone].filter(
      (entry, index, all) => entry.private || index >= all.length - MAX_REMOVED,
    );
  }

  /** Returns whether any of the files had no fingerprint yet. */
  private async fingerprint(entries: Entry[]): Promise<boolean> {
    const files = entries.filter(({ kind, content }) => kind === 'file' && content === undefined);
    const contents = files.length > 0 ? await this.disk.fingerprint(files.map(({ path }) => path)) : [];
    files.forEach((file, at) => (file.content = contents[at]));
    return files.length > 0;
  }

  async load(): Promise<void> {
    const lines = (await this.disk.load())?.split('\n') ?? [];
    const records = await mapYielding(lines, (line) => JSON.parse(line) as Stored).catch(() => []);
    for (const record of records) {
      if ('format' in record && record.format > FORMAT) return;
      if ('entry' in record) this.snapshot.entries.set(record.entry.path, record.entry);
      else if ('departed' in record) this.departed.push(record.departed);
      else if ('batch' in record) this.journal.batches.push(record.batch);
      else if ('seenPrivate' in record) this.formerPaths.seen.set(...record.seenPrivate);
      else if ('settled' in record) this.settled = new Set(record.settled);
      if ('entry' in record && record.private) this.storedAsPrivate.add(record.entry);
    }
  }

  /** Copies the state first, so that comparisons need not wait for the write. */
  save(isPrivate: IsPrivate): Promise<void> {
    this.hasUnsavedFingerprints = false;
    const entries = [...this.snapshot.entries.values()].map((entry) => ({ ...entry }));
    const others: Stored[] = [
      ...this.departed.map((departed) => ({ departed })),
      ...this.journal.batches.map((batch) => ({ batch })),
      ...[...this.formerPaths.seen].map((seenPrivate) => ({ seenPrivate })),
      { settled: [...this.settled] },
    ];
    const recordOf = (entry: Entry): Stored =>
      entry.content !== undefined && isPrivate(entry) ? { entry, private: true } : { entry };
    const write = async (): Promise<void> => {
      const records = [{ format: FORMAT }, ...(await mapYielding(entries, recordOf)), ...others];
      await this.disk.save((await mapYielding(records, (record) => JSON.stringify(record))).join('\n'));
    };
    // A failed save is harmless: the next start compares with an older snapshot.
    return (this.saving = this.saving.then(write).catch(() => {}));
  }
}
