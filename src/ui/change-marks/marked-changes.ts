import type { App } from 'obsidian';
import * as z from 'zod/mini';
import type { Change } from '../../diff/changes';
import { asObsidianSpells, extensionOf, isWithin } from '../../paths';
import { Listeners } from '../../platform/listeners';

const ITEM = 'consilience-marked-changes';
/** Beyond this the oldest marks go, as local storage is small and shared with drafts. */
const MAX_CHANGES = 2000;

const markedChange = z.object({
  chatId: z.string(),
  changeId: z.string(),
  /** As the checkpoint has it. */
  changedPath: z.string(),
  /** Where the note is now. */
  path: z.string(),
  created: z.optional(z.boolean()),
  /** Indexes of passages. A new note is one passage. */
  dismissed: z.array(z.number()),
});

export type MarkedChange = z.infer<typeof markedChange>;

/** An uncertain change may be the user's own. */
const isMarkable = ({ path, kind, added, removed, uncertain, uncaptured }: Change): boolean =>
  extensionOf(path) === 'md' && kind !== 'deleted' && added + removed > 0 && !uncertain && !uncaptured;

/** The changes that no card showed and that the user has not dismissed. Their text stays in the checkpoints. */
export class MarkedChanges {
  readonly changed = new Listeners();
  private all: MarkedChange[];

  constructor(private readonly app: App) {
    this.all = z.array(markedChange).safeParse(app.loadLocalStorage(ITEM)).data ?? [];
  }

  in(path: string | undefined): MarkedChange[] {
    return this.all.filter((change) => change.path === path);
  }

  add(chatId: string, changes: Change[]): void {
    const added = changes.filter(isMarkable).map(({ id, path, kind }) => ({
      chatId,
      changeId: id,
      changedPath: path,
      path: asObsidianSpells(path),
      ...(kind === 'created' && { created: true }),
      dismissed: [],
    }));
    if (added.length > 0) this.set([...this.all, ...added].slice(-MAX_CHANGES));
  }

  dismissPassage(changeId: string, index: number): void {
    this.set(
      this.all.map((one) => (one.changeId === changeId ? { ...one, dismissed: [...one.dismissed, index] } : one)),
    );
  }

  dismissNote(path: string): void {
    this.set(this.all.filter((change) => change.path !== path));
  }

  /** For a note or a folder. */
  rename(from: string, to: string): void {
    const moves = ({ path }: MarkedChange): boolean => isWithin(path, from);
    if (this.all.some(moves))
      this.set(this.all.map((one) => (moves(one) ? { ...one, path: to + one.path.slice(from.length) } : one)));
  }

  private set(all: MarkedChange[]): void {
    this.all = all;
    this.app.saveLocalStorage(ITEM, all.length > 0 ? all : null);
    this.changed.emit();
  }
}
