import { isWithin } from '../paths';

/** What a location means for permissions. The first that applies wins. */
export type Zone =
  /** Our chats, settings, rules, key and checkpoints, wherever they lie. */
  | 'ours'
  | 'private'
  | 'outside'
  /** Changing it can run code or steer the agent: configuration, `.git`, scripts, templates, instructions. */
  | 'protected'
  | 'learnings'
  | 'notes';

/** A path after the one check that every entry point uses: symlinks followed, case and Unicode form as on disk. */
export interface Place {
  /** Relative to the vault with `/`, `''` being its root; the real absolute path when it lies outside. */
  path: string;
  zone: Zone;
  kind: 'file' | 'folder' | 'absent';
  /** In the vault, under a name that starts with a dot, so Obsidian does not show it. Or protected, yet outside. */
  hidden: boolean;
  /** The path that was asked for is itself a symlink to this place. */
  symlink?: true;
}

/** Holds the chats. No tool may touch it and checkpoints skip it. */
export const OWN_FOLDER = '.consilience';

/** Obsidian's own trash, in the vault. */
export const TRASH = '.trash';

/** For where a file is now: one in the trash counts as gone. */
export const unlessTrashed = (path: string | null): string | null =>
  path !== null && isWithin(path, TRASH) ? null : path;

/** Private, or the plugin's own data. Nothing of such a place reaches the model, not even whether it exists. */
export const isSealed = ({ zone }: Place): boolean => zone === 'ours' || zone === 'private';

/** What may be listed and searched without asking. A symlink would show a file twice, or one from elsewhere. */
export const isOpen = (place: Place): boolean =>
  !isSealed(place) && place.zone !== 'outside' && !place.hidden && !place.symlink;
