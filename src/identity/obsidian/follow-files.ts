import { Notice, TFolder, type App } from 'obsidian';
import { privacyText } from '../../i18n/privacy';
import { hasDotName, isWithin, tidyFolder, zoneKey } from '../../paths';
import type { PlaceResolver } from '../../privacy/obsidian/places';
import { isPrivateByPath, type ZoneRules } from '../../privacy/zones';
import type { SettingsStore } from '../../settings/settings';
import { OWN_FOLDER } from '../../vault/place';
import type { IdentityDisk } from '../disk';
import { FileIdentity } from '../file-identity';
import type { IsPrivate } from '../tracker';

export interface FollowDeps {
  disk: IdentityDisk;
  settings: SettingsStore;
}

const NEVER_NOTES = /(^|\/)(\.git|node_modules|\.DS_Store)(\/|$)/;

/** Feeds Obsidian's vault events to a `FileIdentity` until `stop` is called. */
export function followFiles(
  { vault }: App,
  places: PlaceResolver,
  { disk, settings }: FollowDeps,
): { identity: FileIdentity; stop: () => Promise<void> } {
  let latest: { rules: ZoneRules; isPrivate: IsPrivate } | undefined;
  // A name that is typed from now on is not one that has vanished.
  const folders = settings.get().privateFolders.filter(tidyFolder);
  const identity = new FileIdentity({
    disk,
    settings,
    async privacy() {
      const rules = await places.rules();
      if (latest?.rules !== rules)
        latest = { rules, isPrivate: ({ path, kind }) => isPrivateByPath(path, kind, rules) };
      return latest.isPrivate;
    },
    isSkipped: (path) => NEVER_NOTES.test(path) || isWithin(path, OWN_FOLDER) || isWithin(path, vault.configDir),
    isTemplate: (path) => latest?.rules.protected.some((place) => isWithin(zoneKey(path), place)) ?? false,
    async absentPrivateFolders() {
      // A folder may be given by its full path.
      const found = await Promise.all(folders.map((folder) => places.resolve([folder, tidyFolder(folder)])));
      return folders.filter((_, at) => found[at]?.every(({ kind }) => kind === 'absent')).map(tidyFolder);
    },
    onKeptPrivate(paths) {
      const shown = paths.filter((path) => !hasDotName(path));
      if (shown.length > 0) new Notice(privacyText.staysPrivate({ paths: shown.slice(0, 3).join(', ') }));
    },
  });
  const references = [
    vault.on('create', () => identity.refreshSoon()),
    vault.on('delete', () => identity.refreshSoon()),
    vault.on('modify', ({ path }) => identity.onModified(path)),
    vault.on('rename', (file, from) =>
      identity.onRenamed({ from, to: file.path, kind: file instanceof TFolder ? 'folder' : 'file', at: Date.now() }),
    ),
  ];
  // Newly private files must be fingerprinted before they move.
  const unsubscribe = settings.onChange(() => identity.refreshSoon());
  return {
    identity,
    stop() {
      references.forEach((reference) => vault.offref(reference));
      unsubscribe();
      return identity.dispose();
    },
  };
}
