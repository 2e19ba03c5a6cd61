import type { App } from 'obsidian';
import type { PlaceResolver, LocatedFile } from '../../privacy/obsidian/places';
import { decodeText } from '../../text/file-text';
import type { Files } from '../../vault/disk';
import { saveEditors } from '../../vault/obsidian/editors';
import type { Metadata } from '../../vault/obsidian/metadata';
import type { Links, LinkSource } from '../../vault/vault';
import type { TextSearch } from './text-search';

const SCAN_LIMIT_MS = 60_000;

interface LinksDeps {
  app: App;
  files: Files;
  places: PlaceResolver;
  metadata: Metadata;
  search: TextSearch;
}

export function createLinks({ app, files, places, metadata, search }: LinksDeps): Links {
  /** Found from the notes' text, so no link is missed because the index is cold or behind. */
  async function mayLink(paths: string[], moving: string[], signal: AbortSignal): Promise<LocatedFile[]> {
    // A symlink's text is that of another file, which is either scanned itself or not ours to change.
    const all = (await places.locateAllFiles()).filter(
      ({ place }) => !place.symlink && !place.hidden && place.zone !== 'ours',
    );
    const notes = all.filter(({ file }) => file.extension === 'md');
    const linking = await search.run(notes, (store, held) => store.linking(held, paths, moving), signal, SCAN_LIMIT_MS);
    const wanted = new Set([...linking, ...paths]);
    return [
      ...notes.filter(({ file }) => wanted.has(file.path)),
      ...all.filter(({ file }) => file.extension === 'canvas' || file.extension === 'base'),
    ];
  }

  return {
    targets: () => app.vault.getFiles().map(({ path }) => path),

    resolve: (linkpath, sourcePath) => app.metadataCache.getFirstLinkpathDest(linkpath, sourcePath)?.path ?? null,

    from(path) {
      const { frontmatterLinks = [], links = [], embeds = [] } = app.metadataCache.getCache(path) ?? {};
      return [...frontmatterLinks, ...links, ...embeds].map(({ link, displayText }, index) => ({
        target: link,
        display: displayText,
        isEmbed: index >= frontmatterLinks.length + links.length,
      }));
    },

    async sources(paths, signal, moving = []) {
      await saveEditors(app);
      const found = await mayLink(paths, moving, signal);
      const [{ codeLinesOf }] = await Promise.all([
        import('../../markdown/code-lines'),
        metadata.waitFor(
          found.map(({ file }) => file),
          signal,
        ),
      ]);
      const writable = await files.areWritable(found.map(({ place }) => place.path));
      const sources: LinkSource[] = [];
      for (const [at, { file, place }] of found.entries()) {
        signal.throwIfAborted();
        const bytes = await files.read(place.path).catch((error: unknown) => {
          throw place.zone === 'private' ? new Error('A note that may link there could not be read.') : error;
        });
        if (!bytes) continue;
        const { links = [], embeds = [] } = metadata.of(file) ?? {};
        const linked = [...links, ...embeds].map(({ position }) => position.start.line);
        const codeLines = file.extension === 'md' ? codeLinesOf(decodeText(bytes), linked) : [];
        sources.push({ path: file.path, place, bytes, codeLines, ...(!writable[at] && { readOnly: true }) });
      }
      return sources;
    },
  };
}
