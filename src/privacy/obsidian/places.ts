import type { App, TFile } from 'obsidian';
import { asLiteralPath, asVaultPath, asObsidianSpells, isAbsolute, isWithin, nameOf, zoneKey } from '../../paths';
import { createQueue } from '../../platform/queue';
import { yieldToUi, shouldYield, mapYielding } from '../../platform/yield-to-ui';
import type { Files, ResolvedPath } from '../../vault/disk';
import { isSealed, TRASH, type Place, type Zone } from '../../vault/place';
import { isPrivateByPath, placeOf, STRICTEST_FIRST, type ZoneRules } from '../zones';
import { loadZoneRules, type ZoneSettings } from './zone-rules';

export interface LocatedFile {
  file: TFile;
  /** The file's path when it was located. A rename changes `file.path`. */
  path: string;
  place: Place;
}

interface CacheEntry {
  /** The file's path and stats when it was resolved. */
  path: string;
  mtime: number;
  size: number;
  resolved: ResolvedPath;
  judged?: { rules: ZoneRules; place: Place };
}

const MAX_PATH_LENGTH = 4096;
const BATCH = 1000;

/** Resolves paths and their zones. It reads the files themselves, so a stale Obsidian index cannot cause a leak. */
export class PlaceResolver {
  private readonly known = new WeakMap<TFile, CacheEntry>();
  private loading?: { settings: string; rules: Promise<ZoneRules> };
  private latest?: { text: string; rules: ZoneRules };
  private readonly enqueue = createQueue();

  constructor(
    private readonly app: App,
    private readonly files: Files,
    private readonly settings: () => ZoneSettings,
    /** Awaited before zones are assigned, since a private file may just have moved to one of the paths. */
    private readonly catchUp: (found: ResolvedPath[]) => Promise<void>,
  ) {}

  async resolve(paths: string[]): Promise<ResolvedPath[]> {
    if (paths.some((path) => path.includes('\0') || path.length > MAX_PATH_LENGTH)) {
      throw new Error(`A path cannot hold a NUL character or be longer than ${MAX_PATH_LENGTH} characters.`);
    }
    return paths.length > 0 ? this.files.resolve(paths) : [];
  }

  async locate(paths: string[]): Promise<Place[]> {
    if (paths.length === 0) return [];
    const settings = JSON.stringify(this.zoneSettings());
    const [found, loaded] = await Promise.all([this.resolve(paths), this.rules()]);
    await this.catchUp(found);
    // Catching up with a move changes the settings.
    const rules = settings === JSON.stringify(this.zoneSettings()) ? loaded : await this.rules();
    const sealed = found.some(({ inode }) => inode) ? this.sealedInodes(await this.locateAllFiles()) : undefined;
    return mapYielding(found, (resolved) =>
      withZoneOfOriginal(
        placeOf(resolved, rules),
        this.isBackup(resolved, rules) ? 'private' : sealed?.get(resolved.inode),
      ),
    );
  }

  async locateOne(path: string): Promise<Place> {
    const [place] = await this.locate([path]);
    if (!place) throw new Error(`${path} could not be looked up.`);
    return place;
  }

  /** Places that can hold private notes which Obsidian does not list: the trash, and folders named in settings. */
  async unlisted(): Promise<Place[]> {
    const trash = await this.files.walk(TRASH).catch(() => []);
    const rules = await this.rules();
    return this.locate([...trash, ...rules.private, ...[...rules.kept, ...rules.held].map(asLiteralPath)]);
  }

  /** The protected and learnings paths, as configured and as spelled on disk. Lists only their ancestors. */
  async guardedNames(): Promise<string[]> {
    const rules = await this.rules();
    const keys = [...rules.protected, ...rules.learnings];
    const names = new Set(rules.guardedNames);
    const folders = [''];
    for (const folder of folders)
      for (const name of await this.files.names(folder)) {
        const key = zoneKey(folder + name);
        if (keys.includes(key)) names.add(folder + name);
        else if (keys.some((other) => isWithin(other, key))) folders.push(`${folder}${name}/`);
        if (shouldYield()) await yieldToUi();
      }
    return [...names];
  }

  /** Every file that Obsidian lists. */
  locateAllFiles(): Promise<LocatedFile[]> {
    return this.locateFiles();
  }

  /** Only the files that changed since they were last located are resolved again. */
  async locateFiles(among?: TFile[]): Promise<LocatedFile[]> {
    const files = await this.enqueue(() => this.refresh(among ?? this.app.vault.getFiles()));
    const rules = await this.rules();
    const located: LocatedFile[] = [];
    let hardLinks = false;
    for (const file of files) {
      const known = this.known.get(file);
      if (known?.path !== file.path) continue;
      const isFresh = known.judged?.rules !== rules;
      if (isFresh || !known.judged) known.judged = { rules, place: placeOf(known.resolved, rules) };
      hardLinks ||= known.resolved.inode !== undefined;
      located.push({ file, path: known.path, place: known.judged.place });
      if (isFresh && shouldYield()) await yieldToUi();
    }
    if (!hardLinks) return located;
    const sealed = this.sealedInodes(among ? await this.locateAllFiles() : located);
    return located.map(({ file, path, place }) => ({
      file,
      path,
      place: withZoneOfOriginal(place, sealed.get(this.inodeOf(file))),
    }));
  }

  /** Invalidates the cache after a change that kept the file's time and size. */
  forget(file: TFile): void {
    const known = this.known.get(file);
    if (known) known.size = NaN;
  }

  async strictestZone(place: Place, to: Place = place): Promise<Zone> {
    if (place.kind !== 'folder' || isSealed(to) || isAbsolute(to.path)) return to.zone;
    // The Finder leaves one in any folder that it has shown.
    const inside = (await this.files.walk(place.path)).filter((path) => nameOf(path) !== '.DS_Store');
    const found = await this.locate(inside.map((path) => `./${to.path}/${path.slice(place.path.length)}`));
    // A symlink is moved, not what it leads to.
    const zones = new Set<Zone>(found.map(({ zone }) => (zone === 'outside' ? 'protected' : zone)));
    return STRICTEST_FIRST.find((zone) => zone === to.zone || zones.has(zone)) ?? to.zone;
  }

  /** Calls that overlap share one load, and rules that did not change stay the same object. */
  rules(): Promise<ZoneRules> {
    const current = this.zoneSettings();
    const settings = JSON.stringify(current);
    if (this.loading?.settings === settings) return this.loading.rules;
    const rules = loadZoneRules(this.app, this.files, current)
      .then((loaded) => {
        const text = JSON.stringify([settings, { ...loaded, excluded: loaded.excluded.map(String) }]);
        if (this.latest?.text !== text) this.latest = { text, rules: loaded };
        return this.latest.rules;
      })
      .finally(() => (this.loading = undefined));
    this.loading = { settings, rules };
    return rules;
  }

  private zoneSettings(): ZoneSettings {
    const { privateFolders, keptPrivate, heldBack, learningsFolder, commandsFolder, skillsFolder } = this.settings();
    return { privateFolders, keptPrivate, heldBack, learningsFolder, commandsFolder, skillsFolder };
  }

  private async refresh(files: TFile[]): Promise<TFile[]> {
    const changed = files.filter((file) => {
      const known = this.known.get(file);
      return known?.path !== file.path || known.mtime !== file.stat.mtime || known.size !== file.stat.size;
    });
    for (let start = 0; start < changed.length; start += BATCH) {
      const batch = changed.slice(start, start + BATCH).map((file) => ({ file, path: file.path, ...file.stat }));
      const found = await this.files.resolve(batch.map(({ path }) => asVaultPath(path)));
      await this.catchUp(found);
      batch.forEach(({ file, path, mtime, size }, index) => {
        const resolved = found[index];
        if (resolved) this.known.set(file, { path, mtime, size, resolved });
      });
    }
    await this.catchUp([]);
    return files;
  }

  /** Whether the path of a file outside the vault ends in that of a note in a private folder. */
  private isBackup({ path, outside, kind }: ResolvedPath, rules: ZoneRules): boolean {
    if (!outside || kind !== 'file') return false;
    const endings = asObsidianSpells(path)
      .split('/')
      .map((_, at, names) => names.slice(at).join('/'));
    return endings
      .slice(1, -1)
      .some((ending) => this.app.vault.getFileByPath(ending) && isPrivateByPath(ending, kind, rules));
  }

  private inodeOf(file: TFile): string | undefined {
    return this.known.get(file)?.resolved.inode;
  }

  private sealedInodes(located: LocatedFile[]): Map<string | undefined, Zone> {
    const sealed = located.filter(({ file, place }) => isSealed(place) && this.inodeOf(file));
    return new Map(sealed.map(({ file, place }) => [this.inodeOf(file), place.zone]));
  }
}

/** A hard link to a private note, or a backup of it, is private too. */
const withZoneOfOriginal = (place: Place, zone: Zone | undefined): Place =>
  zone && !isSealed(place) ? { ...place, zone } : place;
