import { debounce } from 'obsidian';
import { useEffect } from 'preact/hooks';
import { review, type Reviewed } from '../../learnings/review';
import { asObsidianSpells, foldPath, isWithin, tidyFolder } from '../../paths';
import { mapConcurrently } from '../../platform/map-concurrently';
import { useLoaded, useRevision } from '../base/hooks';
import { useServices } from '../context';

/** A private or unreadable note has no `learning`. */
export interface Listed {
  path: string;
  learning?: Reviewed;
}

const SETTLE_MS = 300;

/** The notes of the learnings folder, newest first, as they and their sources are now. */
export function useLearnings(): [listed: Listed[] | undefined, reload: () => void] {
  const { app, settings, vault } = useServices();
  const [revision, reload] = useRevision();
  const isLearning = (path: string): boolean => {
    const folder = tidyFolder(asObsidianSpells(settings.get().learningsFolder));
    return folder !== '' && isWithin(foldPath(path), foldPath(folder));
  };
  const listed = useLoaded(() => {
    const files = app.vault.getMarkdownFiles().filter(({ path }) => isLearning(path));
    return mapConcurrently(
      files.sort((a, b) => b.stat.mtime - a.stat.mtime),
      // A note can go while the list is being read, and its event reads the list again.
      async ({ path }) => ({ path, learning: await review(vault, path).catch(() => undefined) }),
    );
  }, [revision]);

  useEffect(() => {
    const sources = (listed ?? []).flatMap(({ learning }) => learning?.sources ?? []);
    const paths = new Set(sources.flatMap((source) => (source.kind === 'file' ? source.path : [])));
    const hasGone = sources.some(({ kind }) => kind === 'gone');
    const soon = debounce(reload, SETTLE_MS, true);
    const stops = [
      settings.onChange(soon),
      vault.watch(({ kind, path }) => {
        if (!listed || hasGone || kind !== 'changed' || paths.has(path) || isLearning(path)) soon();
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [listed]);
  return [listed, reload];
}
