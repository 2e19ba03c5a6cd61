import type { App } from 'obsidian';
import * as z from 'zod/mini';
import type { Change } from '../../diff/changes';
import { asObsidianSpells, extensionOf } from '../../paths';
import { Listeners } from '../../platform/listeners';
import { unlessTrashed } from '../../vault/place';
import type { Vault } from '../../vault/vault';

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
  /** The path and time from which the note is followed. */
  origin: z.optional(z.object({ path: z.string(), at: z.number() })),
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
      origin: { path, at: Date.now() },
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

  /** Catches up with renames, whoever made them. A note that is gone keeps its marks, as an undo may bring it back. */
  async follow(vault: Pick<Vault, 'follow'>): Promise<void> {
    const at = Date.now();
    const updates = new Map<string, Partial<MarkedChange>>();
    await Promise.all(
      this.all.map(async ({ changeId, path, origin }) => {
        const now = origin && unlessTrashed(await vault.follow(origin.path, origin.at));
        if (!now) {
          if (this.app.vault.getFileByPath(path)) updates.set(changeId, { origin: { path, at } });
        } else if (asObsidianSpells(now) !== path) updates.set(changeId, { path: asObsidianSpells(now) });
      }),
    );
    if (updates.size > 0) this.set(this.all.map((one) => ({ ...one, ...updates.get(one.changeId) })));
  }

  private set(all: MarkedChange[]): void {
    this.all = all;
    this.app.saveLocalStorage(ITEM, all.length > 0 ? all : null);
    this.changed.emit();
  }
}
