import type { Change } from '../diff/changes';
import { asVaultPath, byPath, hasDotName, isWithin, overlap, zoneKey } from '../paths';
import { distinctBy } from '../platform/collections';
import { Listeners } from '../platform/listeners';
import { createQueue } from '../platform/queue';
import type { DeviceRecords } from '../settings/device-records';
import type { Checkpoints } from '../undo/checkpoints';
import { TRASH } from '../vault/place';
import { activeNotesAmong, stillActive } from './active-notes';
import type { Planted, PlantedFile, WatchScope } from './planted';
import {
  changedDuring,
  fromShared,
  isGoneOrRestored,
  matches,
  suspectsFrom,
  toShared,
  type PlantedRecord,
  type WatchedRun,
  type SuspectFile,
  type Versions,
} from './record';
import { dotNameVersions, guardedVersions, versionsAt, type PlantedDeps } from './versions';

const FORMAT = 1;
const NOT_STORED =
  "Nothing was run. Consilience's data folder is full or cannot be written, so what this call changes could not be " +
  'tracked. Tell the user.';

export class PlantedFiles implements Planted {
  private record: PlantedRecord = { runs: [], suspects: [], notes: [], accepted: [] };
  private readonly listeners = new Listeners();
  private readonly loaded: Promise<void>;
  private readonly enqueue = createQueue();
  private unsaved = false;
  private sharing = Promise.resolve();
  private isShareQueued = false;

  constructor(
    private readonly deps: PlantedDeps,
    private readonly devices?: DeviceRecords,
  ) {
    this.loaded = this.load();
    // The error reaches the methods that await `loaded`.
    this.loaded.catch(() => {});
  }

  subscribe(listener: () => void): () => void {
    let shared = this.devices?.others('planted');
    const stops = [
      this.listeners.subscribe(listener),
      this.deps.vault.watch(() => {
        if (this.record.suspects.length + this.record.notes.length + this.fromOthers().length > 0) listener();
      }),
      this.devices?.onChange(() => {
        const earlier = shared;
        shared = this.devices?.others('planted');
        if (shared !== earlier && (shared?.size || earlier?.size)) listener();
      }),
    ];
    return () => stops.forEach((stop) => stop?.());
  }

  async watch<Result>(scope: WatchScope, act: () => Promise<Result>): Promise<{ result: Result; planted: string[] }> {
    await this.loaded;
    const run = { ...scope, before: await this.versions(scope) };
    this.record.runs.push(run);
    // Stored first, so that the next start can finish the comparison after a kill.
    await this.save();
    if (this.unsaved) {
      this.record.runs = this.record.runs.filter((other) => other !== run);
      throw new Error(NOT_STORED);
    }
    // Sync does not wait for the process to end.
    const stopWatching = this.deps.vault.watch(() => void this.share());
    const acting = act();
    await acting.catch(() => {});
    stopWatching();
    const planted = await this.end(run);
    return { result: await acting, planted };
  }

  async inspect(changes: readonly Change[], checkpoints: Pick<Checkpoints, 'versions'>): Promise<void> {
    const [notes] = await Promise.all([activeNotesAmong(this.deps, checkpoints, changes), this.loaded]);
    if (notes.length === 0) return;
    this.record.notes = [...this.record.notes, ...notes];
    await this.save();
    this.listeners.emit();
  }

  async list(): Promise<PlantedFile[]> {
    const files = await this.unaccepted();
    const notes = await Promise.all(this.record.notes.map((note) => stillActive(this.deps, note)));
    return distinctBy([...notes.filter((note) => note !== null), ...files], ({ path }) => path).sort(byPath);
  }

  async among(paths: string[]): Promise<string[]> {
    const planted = paths.length === 0 ? [] : (await this.unaccepted()).map(({ path }) => path);
    if (planted.length === 0) return [];
    const [held, asked] = await Promise.all([this.spellings(planted), this.spellings(paths)]);
    return paths.filter((_, at) => asked[at]?.some((key) => held.flat().some((other) => overlap(key, other))));
  }

  async accept(files: PlantedFile[]): Promise<void> {
    // A file that changed after it was shown stays unaccepted.
    const seen = (await this.list()).filter((now) =>
      files.some((f) => f.path === now.path && f.version === now.version),
    );
    for (const { before } of this.record.runs) for (const { path, version } of seen) before[path] = version;
    const { suspects } = this.record;
    const current = await this.suspectsAtCurrentPaths();
    const settled = suspects.filter((_, at) => seen.some((file) => current[at] && matches(current[at], file)));
    this.record.suspects = this.record.suspects.filter((suspect) => !settled.includes(suspect));
    this.record.accepted.push(...this.fromOthers().filter((item) => seen.some((f) => matches(fromShared(item), f))));
    for (const note of this.record.notes) {
      const now = await stillActive(this.deps, note);
      if (seen.some(({ path, version, active }) => path === now?.path && (!active || version === now.version)))
        this.record.notes = this.record.notes.filter((other) => other !== note);
    }
    await this.save();
    await this.share();
    this.listeners.emit();
  }

  private async load(): Promise<void> {
    try {
      const stored = await this.deps.system.planted.loadPlanted();
      if (stored !== null) this.record = { ...this.record, ...(JSON.parse(stored) as PlantedRecord) };
    } catch {
      // Without the record, any of these files may have been planted.
      this.record.runs = [{ before: {}, except: [], dotNames: false }];
    }
    for (const run of this.record.runs) await this.end(run);
    void this.share();
  }

  private async end(run: WatchedRun): Promise<string[]> {
    const files = changedDuring(run, await this.versions(run));
    const earlier = files.length > 0 ? await this.suspectsAtCurrentPaths() : [];
    this.record = {
      ...this.record,
      runs: this.record.runs.filter((other) => other !== run),
      suspects: [...this.record.suspects, ...suspectsFrom(run, files, earlier, Date.now())],
    };
    await this.save();
    await this.share();
    if (files.length > 0) this.listeners.emit();
    return files.map(({ path }) => path);
  }

  private async versions({ dotNames }: WatchScope): Promise<Versions> {
    return { ...(await guardedVersions(this.deps)), ...(dotNames && (await dotNameVersions(this.deps))) };
  }

  /** A file that is gone gets the empty path, which matches nothing. */
  private suspectsAtCurrentPaths(): Promise<SuspectFile[]> {
    const { vault, system } = this.deps;
    const suspects = this.record.suspects.map(async (suspect) => {
      const path = suspect.path && (await vault.follow(suspect.path, suspect.at));
      const [found] = path ? await system.files.resolve([asVaultPath(path)]) : [];
      return { ...suspect, path: path && (found?.kind !== 'absent' || found.symlink) ? path : '' };
    });
    return Promise.all(suspects);
  }

  private async unaccepted(): Promise<PlantedFile[]> {
    await this.loaded;
    if (this.unsaved) await this.save();
    const running = this.record.runs.map(async (run) => changedDuring(run, await this.versions(run)));
    return [...(await Promise.all(running)).flat(), ...(await this.suspected())];
  }

  private fromOthers(): string[] {
    return [...(this.devices?.others('planted') ?? [])].filter((item) => !this.record.accepted.includes(item));
  }

  /** Tells the other devices, to which the files may sync. Calls that overlap share one turn. */
  private share(): Promise<void> {
    const { devices } = this;
    if (!devices || this.isShareQueued) return this.sharing;
    this.isShareQueued = true;
    const publish = async (): Promise<void> => {
      this.isShareQueued = false;
      const { runs } = this.record;
      const now = runs.length > 0 ? await guardedVersions(this.deps) : {};
      const running = runs.flatMap((run) => suspectsFrom(run, changedDuring(run, now), [], 0));
      const suspects = [...running, ...(await this.suspectsAtCurrentPaths())];
      await devices.publish('planted', suspects.filter(({ path, version }) => path || version).map(toShared));
    };
    return (this.sharing = this.sharing.then(publish).catch(() => {}));
  }

  private async suspected(): Promise<PlantedFile[]> {
    const [stored, shared] = [this.record.suspects, this.fromOthers().map(fromShared)];
    if (stored.length + shared.length === 0) return [];
    const suspects = [...(await this.suspectsAtCurrentPaths()), ...shared];
    const dotPaths = suspects.map(({ path }) => path).filter((path) => hasDotName(path) && !isWithin(path, TRASH));
    const now = { ...(await guardedVersions(this.deps)), ...(await versionsAt(this.deps, dotPaths)) };
    // Stop watching these paths, so that the user's later edits are not flagged.
    const over = stored.filter((each, at) => each.path !== '' && isGoneOrRestored(suspects[at] ?? each, now));
    for (const suspect of over) suspect.path = '';
    if (over.length > 0) await this.save().then(() => this.share());
    return Object.entries(now)
      .map(([path, version]) => ({ path, version }))
      .filter((file) => suspects.some((suspect) => matches(suspect, file)));
  }

  /** Each path as given and with symlinks resolved. */
  private async spellings(paths: string[]): Promise<string[][]> {
    const resolved = await this.deps.system.files.resolve(paths);
    return paths.map((path, at) => [path, resolved[at]?.path || path].map(zoneKey));
  }

  /** If the disk is full, the record stays in memory and is saved later. */
  private save(): Promise<void> {
    return this.enqueue(() =>
      this.deps.system.planted.savePlanted(JSON.stringify({ ...this.record, format: FORMAT })),
    ).then(
      () => void (this.unsaved = false),
      () => void (this.unsaved = true),
    );
  }
}
