import { debounce, type Events } from 'obsidian';
import { asVaultPath } from '../../paths';
import { isSealed } from '../../vault/place';
import { useListeners, useLoaded, useRevision } from '../base/hooks';
import { useServices } from '../context';

const PAUSE_MS = 100;
/** Typing triggers a check only in a note that may have the `private` property. */
const MAY_BE_MARKED = /private\W*:/i;

/** Those of `paths` that are private, looked at again whenever that may have changed. */
export function usePrivatePaths(paths: string[]): string[] {
  const { app, settings, vault } = useServices();
  const [revision, lookAgain] = useRevision();
  const key = paths.join('\n');
  const found = useLoaded(async () => {
    const places = await Promise.all(paths.map((path) => vault.locate(asVaultPath(path))));
    return paths.filter((_, index) => places[index] && isSealed(places[index]));
  }, [key, revision]);
  useListeners([key, found], (owner) => {
    const afterPause = debounce(lookAgain, PAUSE_MS, true);
    const typed = app.workspace.on('editor-change', (editor, { file }) => {
      if (!file || !paths.includes(file.path)) return;
      if (found?.includes(file.path) || MAY_BE_MARKED.test(editor.getValue())) afterPause();
    });
    owner.registerEvent(typed);
    // Undocumented. It tells of a change to "Excluded files".
    owner.registerEvent((app.vault as Events).on('config-changed', lookAgain));
    owner.register(settings.onChange(lookAgain));
    owner.register(vault.watch(({ path }) => paths.includes(path) && lookAgain()));
  });
  return found ?? [];
}
