import type { App, TFile } from 'obsidian';
import { followFiles, type FollowDeps } from '../../identity/obsidian/follow-files';
import type { TaskLine } from '../../markdown/tasks';
import { asVaultPath, mayBeText } from '../../paths';
import { eachYielding } from '../../platform/yield-to-ui';
import { PlaceResolver, type LocatedFile } from '../../privacy/obsidian/places';
import { privatePaths, type Scan } from '../../privacy/obsidian/private-paths';
import { withUnsavedMarks } from '../../privacy/obsidian/unsaved-marks';
import type { ZoneSettings } from '../../privacy/obsidian/zone-rules';
import { escapeRegExp } from '../../text/escape-regexp';
import type { Files } from '../../vault/disk';
import { readConventions } from '../../vault/obsidian/conventions';
import { closeEditors, saveEditors } from '../../vault/obsidian/editors';
import { Metadata } from '../../vault/obsidian/metadata';
import { watchFiles } from '../../vault/obsidian/watch';
import { isOpen, isSealed, type Place } from '../../vault/place';
import type { FileInfo, Note, Vault } from '../../vault/vault';
import { applyEdits } from './apply-edits';
import { createLinks } from './links';
import { MAX_SEARCH_BYTES, TextSearch } from './text-search';

interface VaultOptions {
  app: App;
  system: { files: Files };
  settings: { get(): ZoneSettings };
  /** Without it, a file is whatever lies at its path, which is enough for a program that only searches once. */
  following?: FollowDeps;
}

/** The tasks of more notes than this make a message that blocks the interface. */
const NOTES_PER_MESSAGE = 2000;

const infoOf = ({ path, stat: { size, ctime, mtime } }: TFile): FileInfo => ({ path, size, ctime, mtime });

/** Only registers listeners, so it is cheap enough for `onload`. */
export function createVault({ app, system: { files }, settings, following }: VaultOptions): Vault {
  const places: PlaceResolver = new PlaceResolver(
    app,
    files,
    () => settings.get(),
    async (found) => identity?.catchUp(found),
  );
  const { identity, stop } = following ? followFiles(app, places, following) : {};
  const metadata = new Metadata(app);
  const openFiles = async (among?: TFile[]): Promise<LocatedFile[]> =>
    (await places.locateFiles(among)).filter(({ place }) => isOpen(place));
  const search = new TextSearch(files, openFiles);
  const indexed = app.metadataCache.on('changed', (file) => metadata.onIndexed(file));
  const unwatch = watchFiles(app, (event, file) => {
    places.forget(file);
    search.onChanged(event.path);
    if (event.kind === 'renamed') search.onChanged(event.from);
    if (event.kind === 'changed') metadata.onModified(file);
    else if (event.kind === 'deleted' || file.extension !== 'md') metadata.onIndexed(file);
  });

  let lastScan: Scan | undefined;

  async function listPrivate(): Promise<string[]> {
    await identity?.refresh();
    const paths = await privatePaths(app, (lastScan = await files.scanPrivateNotes()), places);
    identity?.onPrivateListed(paths);
    return paths;
  }

  return {
    configDir: app.vault.configDir,
    links: createLinks({ app, files, places, metadata, search }),

    locate: async (path) => (await withUnsavedMarks(app, [await places.locateOne(path)]))[0] as Place,

    locateAll: async (paths) => withUnsavedMarks(app, await places.locate(paths)),

    follow: async (path, time) => (identity ? identity.follow(path, time) : path),

    files: async () => (await openFiles()).map(({ file }) => infoOf(file)),

    indexed: (limitMs, signal) => metadata.caughtUp(limitMs, signal),

    async notes(signal) {
      let open = await openFiles();
      const behind: TFile[] = [];
      await eachYielding(open, ({ file }) => metadata.isBehind(file) && behind.push(file));
      const waiting = await metadata.waitFor(behind, signal);
      // A note may have turned private during the wait.
      if (behind.length > 0) open = await openFiles();
      const notes: Note[] = [];
      await eachYielding(open, ({ file }) => notes.push(metadata.note(file)));
      return { notes, unindexed: waiting.length };
    },

    async taskLines(signal) {
      await saveEditors(app);
      const notes = (await openFiles()).filter(({ file }) => file.extension === 'md');
      const found = new Map<string, TaskLine[]>();
      await search.run(
        notes,
        async (store, paths) => {
          for (let start = 0; start < paths.length; start += NOTES_PER_MESSAGE) {
            const batch = paths.slice(start, start + NOTES_PER_MESSAGE);
            const lines = await store.taskLines(batch);
            batch.forEach((path, index) => lines[index]?.length && found.set(path, lines[index]));
          }
        },
        signal,
      );
      return found;
    },

    conventions: () => readConventions(files, app.vault.configDir),

    async folders() {
      const paths = app.vault.getAllFolders(false).map(({ path }) => path);
      const found = await places.locate(paths.map(asVaultPath));
      return paths.filter((_, index) => found[index] && isOpen(found[index]));
    },

    async children(folder, wanted = () => true) {
      const paths = (await files.names(folder))
        .filter(wanted)
        .map((name) => (folder ? `${folder.replace(/\/$/, '')}/${name}` : name));
      const found = await places.locate(paths.map((path) => (folder ? path : asVaultPath(path))));
      return found.flatMap((place, index) => (isSealed(place) ? [] : [{ ...place, path: paths[index] ?? place.path }]));
    },

    privacyRules: () => places.rules(),

    async privatePaths() {
      await saveEditors(app);
      return listPrivate();
    },

    async privatePathsAsListed() {
      await saveEditors(app);
      // Only a scan finds the private files that Obsidian does not list. Those that it found are looked up again.
      const { marked, others } = (lastScan ??= await files.scanPrivateNotes());
      return privatePaths(app, { marked: [], others: [...marked, ...others] }, places);
    },

    async privateOnDisk(among) {
      if (!among) return listPrivate();
      const found = await places.locate(among.map(asVaultPath));
      return among.filter((_, at) => found[at]?.zone === 'private');
    },

    formerlyPrivate: async (since = 0) => (await identity?.formerlyPrivate(since)) ?? [],

    guardedNames: () => places.guardedNames(),

    async strictestZone(place, to) {
      await saveEditors(app);
      return places.strictestZone(place, to);
    },

    async grep(paths, query, signal) {
      await saveEditors(app);
      const texts: TFile[] = [];
      await eachYielding(paths, (path) => {
        const file = app.vault.getFileByPath(path);
        if (file && mayBeText(path)) texts.push(file);
      });
      const large = texts.filter(({ stat }) => stat.size > MAX_SEARCH_BYTES);
      const skipped = large.length > 0 ? (await openFiles(large)).map(({ path }) => path) : [];
      return { ...(await search.match(texts, query, (store, held) => store.grep(held, query), signal)), skipped };
    },

    async notesContaining(text) {
      await saveEditors(app);
      const notes = app.vault.getFiles().filter(({ extension }) => extension === 'md' || extension === 'canvas');
      const pattern = { source: escapeRegExp(text.normalize('NFC')), flags: '' };
      return search.match(notes, pattern, (store, held) => store.containing(held, text), new AbortController().signal);
    },

    activeContent: async (path, text) => (await import('../../permissions/active-content')).activeContentOf(path, text),

    async read(path) {
      await saveEditors(app, [path]);
      // Obsidian's spelling of a name is not always the disk's.
      const bytes = (await files.read(path)) ?? (await files.read((await places.locateOne(path)).path));
      if (!bytes) throw new Error(`${path} does not exist.`);
      return bytes;
    },

    saveEditors: async () => void (await saveEditors(app)),
    closeEditors: (path) => closeEditors(app, path),

    apply(edits, onApplied) {
      for (const edit of edits) if (edit.kind === 'write' && !edit.before) identity?.expect(edit.path);
      return applyEdits({ app, files, places }, edits, onApplied);
    },

    watch: (listener) => watchFiles(app, (event) => listener(event)),

    async dispose() {
      unwatch();
      app.metadataCache.offref(indexed);
      search.dispose();
      await stop?.();
    },
  };
}
