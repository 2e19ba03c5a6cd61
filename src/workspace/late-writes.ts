/** Obsidian does not say when a command ends, so one may still write after its checkpoint has closed. */
import type { Change, FileEdit } from '../diff/changes';
import { withoutTicks } from '../markdown/tasks';
import { asVaultPath, foldPath } from '../paths';
import type { Planted } from '../planted/planted';
import { holdBack, type HoldBackDeps } from '../privacy/held-back';
import { versionOf } from '../text/file-text';
import type { Keystroke } from '../undo/checkpoints';
import type { TimedKeystroke, WatchTyping } from '../undo/typing';
import type { VaultEvent } from '../vault/vault';
import { LateCopies } from './late-copies';

const MAX_BYTES = 20 * 2 ** 20;

/** The model cannot make a command spell out text in marks and spaces, so a change to only those copies nothing. */
export const wordsOf = (text: string): string => withoutTicks(text).replace(/[\s!-/:-@[-`{-~]/g, '');

const hashOf = (text: string): Promise<string> => versionOf(new TextEncoder().encode(wordsOf(text)));

export interface LateDeps extends Omit<HoldBackDeps, 'checkpoints'> {
  checkpoints: { recordLate(chatId: string, typing: TimedKeystroke[]): Promise<Change[]> };
  planted: Pick<Planted, 'watch'>;
}

/** What has happened since a chat's last checkpoint. */
interface Since {
  hasChanged: boolean;
  typing: TimedKeystroke[];
  endWatch?: () => Promise<unknown>;
}

/**
 * Until the turn ends, it records what changes for undo, watches for planted files, and holds back each file whose words
 * change by neither the user's typing nor the agent's own edits. After that, it holds back the files that gain a line of
 * a private note.
 */
export class LateWrites {
  /** For each chat whose turn has run a command. */
  private readonly chats = new Map<string, Since>();
  /** By folded path, hashes of the texts that are accounted for. */
  private readonly known = new Map<string, Set<string>>();
  /** Set once a command could read private notes. */
  private copies?: LateCopies;
  private stops: (() => void)[] = [];
  private queue = Promise.resolve();

  constructor(
    private readonly deps: LateDeps,
    private readonly watchTyping: WatchTyping,
  ) {}

  /** Call with the editors saved. `path` is the file that the command ran on. */
  start(chatId: string, sawPrivate: boolean, path?: string): void {
    if (this.stops.length === 0)
      this.stops = [this.deps.vault.watch((event) => this.onEvent(event)), this.watchTyping((key) => this.onKey(key))];
    this.chats.set(chatId, { hasChanged: false, typing: [] });
    if (!sawPrivate) return;
    const copies = (this.copies ??= new LateCopies(this.deps));
    if (path) this.check(path, Date.now(), (now) => this.acceptSaved(now).then(() => true));
    this.queue = Promise.all([this.queue, copies.learn().catch(console.error)]).then(() => {});
  }

  async stop(chatId: string): Promise<void> {
    if (!this.chats.has(chatId)) return;
    await this.settled().finally(() => {
      this.chats.delete(chatId);
      if (this.chats.size > 0) return;
      this.known.clear();
      if (!this.copies) this.dispose();
    });
  }

  dispose(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  /** What has changed since the chat's last checkpoint. If the store fails, the next checkpoint says so. */
  async record(chatId: string): Promise<Change[]> {
    const since = this.chats.get(chatId);
    if (!since) return [];
    await this.deps.vault.saveEditors().catch(() => {});
    await since.endWatch?.();
    since.endWatch = undefined;
    if (!since.hasChanged) return [];
    since.hasChanged = false;
    return this.deps.checkpoints.recordLate(chatId, since.typing.splice(0)).catch(() => []);
  }

  /** Watches for planted files until the next `record`, so that what a card allows does not count as one. */
  async watchPlanted(chatId: string): Promise<void> {
    const since = this.chats.get(chatId);
    if (!since || since.endWatch) return;
    await new Promise<void>((started) => {
      const untilEnded = (): Promise<void> =>
        new Promise((end) => {
          since.endWatch = () => (end(), watching);
          started();
        });
      // A full disk must not fail a call that has already run.
      const watching = this.deps.planted.watch({ except: [], dotNames: false }, untilEnded).catch(() => started());
    });
  }

  /** Call before the agent's edits are applied. */
  async expect(edits: readonly FileEdit[]): Promise<void> {
    if (this.chats.size === 0) return;
    for (const edit of edits)
      if (edit.kind === 'write') await this.accept(edit.path, new TextDecoder().decode(edit.after));
  }

  /** Resolves once all that has been written so far, be it only in an editor, is judged. */
  async settled(): Promise<void> {
    if (!this.copies) return;
    await this.deps.vault.saveEditors();
    await this.queue;
  }

  private onEvent({ kind, path }: VaultEvent): void {
    const { chats, copies } = this;
    for (const since of chats.values()) since.hasChanged = true;
    if (!copies || kind !== 'changed') return;
    const isInTurn = chats.size > 0;
    this.check(path, Date.now(), async (now) => (isInTurn ? this.isExplained(now) : !(await copies.isIn(now))));
  }

  private onKey(key: Keystroke): void {
    const at = Date.now();
    for (const { typing } of this.chats.values()) typing.push({ ...key, at });
    if (this.copies && this.chats.size > 0) this.check(key.path, at, () => this.isOnlyTyping(key));
  }

  /** One at a time, in the order of the changes. A file that cannot be judged is held back. */
  private check(path: string, at: number, isHarmless: (pathNow: string) => Promise<boolean>): void {
    const judge = async (): Promise<void> => {
      const now = await this.deps.vault.follow(path, at);
      if (now !== null && !(await isHarmless(now).catch(() => false))) await holdBack(this.deps, [asVaultPath(now)]);
    };
    this.queue = this.queue.then(judge).catch(console.error);
  }

  private async savedText(path: string): Promise<string | undefined> {
    return (await this.deps.system.files.readTexts([path], MAX_BYTES))[0]?.text;
  }

  private async accept(path: string, text: string): Promise<void> {
    const [key, hash] = [foldPath(path), await hashOf(text)];
    this.known.set(key, (this.known.get(key) ?? new Set<string>()).add(hash));
  }

  private async acceptSaved(path: string): Promise<void> {
    await this.accept(path, (await this.savedText(path)) ?? '');
  }

  private async isKnown(path: string, text: string): Promise<boolean> {
    return !wordsOf(text) || (this.known.get(foldPath(path))?.has(await hashOf(text)) ?? false);
  }

  private async isExplained(path: string): Promise<boolean> {
    const text = await this.savedText(path);
    return text !== undefined && this.isKnown(path, text);
  }

  /** False if the editor's text had changed in another way before the keystroke. */
  private async isOnlyTyping(key: Keystroke): Promise<boolean> {
    if (!this.known.has(foldPath(key.path))) await this.acceptSaved(key.path);
    if (!(await this.isKnown(key.path, key.before()))) return false;
    await this.accept(key.path, key.after());
    return true;
  }
}
