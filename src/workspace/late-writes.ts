/** Obsidian does not say when a command ends, so one may still write private text after its checkpoint has closed. */
import type { FileEdit } from '../diff/changes';
import { withoutTicks } from '../markdown/tasks';
import { asVaultPath, foldPath } from '../paths';
import { holdBack, type HoldBackDeps } from '../privacy/held-back';
import { versionOf } from '../text/file-text';
import type { Keystroke } from '../undo/checkpoints';
import type { WatchTyping } from '../undo/typing';

const MAX_BYTES = 20 * 2 ** 20;

/** The model cannot make a command spell out text in marks and spaces, so a change to only those copies nothing. */
export const wordsOf = (text: string): string => withoutTicks(text).replace(/[\s!-/:-@[-`{-~]/g, '');

const hashOf = (text: string): Promise<string> => versionOf(new TextEncoder().encode(wordsOf(text)));

/** Holds back each file whose words change by neither the user's typing nor the agent's own edits. */
export class LateWrites {
  private readonly chats = new Set<string>();
  /** By folded path, hashes of the texts that are accounted for. */
  private readonly known = new Map<string, Set<string>>();
  private stops: (() => void)[] = [];
  private queue = Promise.resolve();

  constructor(
    private readonly deps: Omit<HoldBackDeps, 'checkpoints'>,
    private readonly watchTyping: WatchTyping,
  ) {}

  /** Call with the editors saved. `path` is the file that the command ran on. */
  start(chatId: string, path?: string): void {
    if (this.chats.size === 0)
      this.stops = [
        this.deps.vault.watch((event) => {
          const at = Date.now();
          if (event.kind === 'changed') this.check(event.path, at, (now) => this.isExplained(now));
        }),
        this.watchTyping((key) => this.check(key.path, Date.now(), () => this.isOnlyTyping(key))),
      ];
    this.chats.add(chatId);
    if (path) this.check(path, Date.now(), (now) => this.acceptSaved(now).then(() => true));
  }

  async stop(chatId: string): Promise<void> {
    if (!this.chats.has(chatId)) return;
    await this.settled().finally(() => {
      this.chats.delete(chatId);
      if (this.chats.size > 0) return;
      for (const stop of this.stops) stop();
      this.known.clear();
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
    if (this.chats.size === 0) return;
    await this.deps.vault.saveEditors();
    await this.queue;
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
