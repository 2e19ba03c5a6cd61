import equal from 'fast-deep-equal';
import { ancestorsOf } from '../paths/ancestors';
import type { SettingsStore } from '../settings/settings';
import type { ResolvedPath } from '../vault/disk';
import type { IdentityDisk } from './disk';
import { followSettings, type DetectedChanges, type PathSettings } from './follow-settings';
import { isNameMark } from './note-marks';
import { MoveTracker, type IsPrivate, type Rename } from './tracker';

export interface IdentityOptions {
  disk: IdentityDisk;
  settings: Pick<SettingsStore, 'get' | 'update' | 'problem' | 'records'>;
  /** The privacy test for the current settings. It is the same function until they change. */
  privacy(): Promise<IsPrivate>;
  /** Folders that are not scanned. */
  isSkipped(path: string): boolean;
  isTemplate(path: string): boolean;
  /** The private folders in settings that are not in the vault. */
  absentPrivateFolders(): Promise<string[]>;
  /** Called with the paths that stay private after moving out of a private place. */
  onKeptPrivate(paths: string[]): void;
}

/** Larger vaults are saved less often. Changes that were not saved are detected again after a restart. */
const saveDelayMs = (entries: number): number => Math.max(500, entries / 2);

/** For how long other devices are not told of a mere edit, so that typing does not keep `data.json` changing. */
const SHARE_EDITS_MS = 60_000;

/** Follows files and folders through renames, moves and the trash, whoever makes them, and keeps the settings in step. */
export class FileIdentity {
  private readonly tracker: MoveTracker;
  private readonly renames: Rename[] = [];
  private readonly changed = new Set<string>();
  private readonly unchecked = new Set<string>();
  private nextCheck?: Promise<void>;
  private running: Promise<void>;
  private next?: Promise<void>;
  private fingerprintedBy?: IsPrivate;
  private saveTimer?: number;
  private shareTimer?: number;
  private sharing = Promise.resolve();
  private recognised?: ReadonlySet<string>;
  private disposed = false;

  constructor(private readonly options: IdentityOptions) {
    this.tracker = new MoveTracker(
      options.disk,
      (path) => options.isSkipped(path),
      (path) => options.isTemplate(path),
    );
    this.running = this.tracker.load();
    this.refreshSoon();
  }

  /** See `Vault.follow`. */
  async follow(path: string, time: number): Promise<string | null> {
    await this.running;
    const last = this.tracker.follow(path, time);
    await (last === null ? this.refresh() : this.check(last));
    return this.tracker.follow(path, time);
  }

  /** See `Vault.formerlyPrivate`. */
  async formerlyPrivate(since: number): Promise<string[]> {
    await this.refresh();
    const moved = this.tracker.movedToPrivate(since, await this.options.privacy());
    return [...new Set([...this.tracker.formerPaths.since(since), ...moved])];
  }

  /** Is told all that is private whenever that has been worked out, since the settings do not show the marked notes. */
  onPrivateListed(paths: string[]): void {
    if (this.options.settings.problem || !this.tracker.formerPaths.update(paths, Date.now())) return;
    this.tracker.hasUnsavedFingerprints = true;
    this.refreshSoon();
  }

  /** Resolves once the settings reflect every move that affects these freshly resolved paths. */
  async catchUp(found: Pick<ResolvedPath, 'path' | 'entry' | 'outside' | 'aliases'>[]): Promise<void> {
    await this.running;
    const { entries } = this.tracker.snapshot;
    let isBehind = entries.size === 0;
    for (const { path, entry, outside, aliases } of found) {
      // `entry` describes a symlink's target, so it cannot show whether the link itself has moved.
      isBehind ||= aliases.length > 0;
      if (outside || this.options.isSkipped(path)) continue;
      const known = entries.get(path);
      const isSame = known?.kind === entry?.kind && known?.node === entry?.node;
      const isSuspect = known?.stamp !== entry?.stamp && this.tracker.missesSize(entry?.size);
      if (isSame && known?.content === undefined && !isSuspect) Object.assign(known ?? {}, { size: entry?.size });
      else if (!isSame || known?.stamp !== entry?.stamp) {
        this.changed.add(path);
        isBehind = true;
      }
    }
    await (isBehind ? this.refresh() : this.running);
  }

  /** Compares the whole vault with how it was last seen. Calls that overlap share one comparison. */
  refresh(): Promise<void> {
    if (!this.next) {
      this.next = this.running.then(() => {
        this.next = undefined;
        return this.update();
      });
      this.running = this.next.catch(() => {});
    }
    return this.next;
  }

  /** Errors are ignored here: the next awaited refresh reports them. */
  refreshSoon(): void {
    this.refresh().catch(() => {});
  }

  onRenamed(rename: Rename): void {
    this.renames.push(rename);
    this.refreshSoon();
  }

  onModified(path: string): void {
    if (this.tracker.snapshot.entries.get(path)?.content === undefined) return;
    this.changed.add(path);
    this.refreshSoon();
  }

  /** Announces a file that the plugin is about to create, so that it is not mistaken for a lost private one. */
  expect(path: string): void {
    for (const each of [path, ...ancestorsOf(path)])
      if (!this.tracker.snapshot.entries.has(each)) this.tracker.expected.add(each);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.running;
    if (this.saveTimer !== undefined) this.save();
    await this.sharing;
    if (this.shareTimer !== undefined) this.share(true);
    await Promise.all([this.tracker.saving, this.sharing]);
  }

  /** Catches up with what is at a path now. Paths that are asked for together share one call to the disk. */
  private check(path: string): Promise<void> {
    this.unchecked.add(path);
    return (this.nextCheck ??= this.running.then(async () => {
      const paths = [...this.unchecked];
      this.unchecked.clear();
      this.nextCheck = undefined;
      const entries = await this.options.disk.stat(paths);
      await this.catchUp(
        paths.map((each, at) => ({ path: each, entry: entries[at] ?? undefined, outside: false, aliases: [] })),
      );
    }));
  }

  private async update(): Promise<void> {
    const { tracker, options } = this;
    // Moves stay undetected until there are settings to apply them to.
    if (options.settings.problem || this.disposed) return;
    let isPrivate = await options.privacy();
    let hasChanged = false;
    const apply = async (changes: DetectedChanges | null): Promise<void> => {
      hasChanged ||= changes !== null;
      if (changes && (await this.updateSettings(changes, isPrivate))) isPrivate = await options.privacy();
    };
    for (const rename of this.renames.splice(0)) await apply(await tracker.renamed(rename, isPrivate));
    const isFirst = tracker.snapshot.entries.size === 0;
    const changed = [...this.changed];
    this.changed.clear();
    await apply(await tracker.compare(changed, isPrivate, options.settings.get().lostFolders.length > 0));
    if (isFirst)
      await apply(tracker.beforeFirstScan(options.settings.get().privateFolders, await options.absentPrivateFolders()));
    if (this.fingerprintedBy !== isPrivate) {
      // The snapshot says what was private, which a release ends.
      if (this.fingerprintedBy) tracker.hasUnsavedFingerprints = true;
      await tracker.fingerprintPrivate((this.fingerprintedBy = isPrivate));
    }
    const marks = options.settings.records.others('privateNotes');
    if (!this.recognised) this.share();
    if (hasChanged || marks !== this.recognised || tracker.hasUnsavedFingerprints)
      await apply(await tracker.recognise(marks, isPrivate));
    this.recognised = marks;
    if (tracker.hasUnsavedFingerprints) this.save();
    else if (hasChanged)
      this.saveTimer ??= window.setTimeout(
        () => void (this.running = this.running.then(() => this.save())),
        saveDelayMs(tracker.snapshot.entries.size),
      );
  }

  /** Returns whether any setting changed. */
  private async updateSettings(changes: DetectedChanges, isPrivate: IsPrivate): Promise<boolean> {
    const { settings } = this.options;
    const old = settings.get();
    const next = followSettings(old, changes, (path) => isPrivate({ path, kind: this.kindOf(path) }));
    const change = Object.entries(next).filter(([key, value]) => !equal(value, old[key as keyof PathSettings]));
    if (change.length === 0) return false;
    // The update applies in memory at once. If the disk is full, it is redone at the next start.
    await settings.update(Object.fromEntries(change)).catch(() => {});
    const escaped = new Set(changes.stillPrivate);
    this.options.onKeptPrivate(next.keptPrivate.filter((path) => escaped.has(path) && !old.keptPrivate.includes(path)));
    return true;
  }

  private kindOf(path: string): 'file' | 'folder' {
    return this.tracker.snapshot.entries.get(path)?.kind ?? 'file';
  }

  private save(): void {
    window.clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    if (this.fingerprintedBy) void this.tracker.save(this.fingerprintedBy);
    this.share();
  }

  private share(withEdits = false): void {
    const { records } = this.options.settings;
    const publish = async (): Promise<void> => {
      if (!this.fingerprintedBy) return;
      const marks = new Set(await this.tracker.marks(this.fingerprintedBy, this.options.settings.get().heldBack));
      const shared = records.own('privateNotes');
      if (marks.size === shared.length && shared.every((mark) => marks.has(mark))) return;
      if (!withEdits && equal([...marks].filter(isNameMark).sort(), shared.filter(isNameMark)) && shared.length > 0)
        this.shareTimer ??= window.setTimeout(() => this.share(true), SHARE_EDITS_MS);
      else await records.publish('privateNotes', marks);
    };
    if (withEdits) this.shareTimer = void window.clearTimeout(this.shareTimer);
    this.sharing = this.sharing.then(publish).catch(() => {});
  }
}
