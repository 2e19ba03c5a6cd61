import { TFile, type App } from 'obsidian';
import { asVaultPath, titleOf } from '../../paths';
import { createQueue } from '../../platform/queue';
import { mapYielding } from '../../platform/yield-to-ui';
import { hasPrivateMark } from '../../privacy/private-mark';
import type { Conventions } from '../../vault/conventions';
import { openEditors } from '../../vault/obsidian/editors';
import { factsIn } from '../../vault/obsidian/metadata';
import { isOpen } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { describeVault } from '../describe';
import { Tally } from '../tally';

/** A request waits for at most this many files to be counted. Beyond that, the map comes with a later request. */
const MOST_AWAITED = 1000;
const COUNT_DELAY_MS = 1000;

/**
 * Keeps the vault's counts up to date in the background, so that Send never waits for a large vault. A file leaves the
 * counts the moment that it or the rules of privacy change, and returns once it is known not to be private.
 */
export class VaultMap {
  private tally = new Tally();
  /** The paths still to be counted, each with the number of its latest change. */
  private readonly stale = new Map<string, number>();
  private changes = 0;
  private rules?: object;
  private timer?: number;
  private readonly enqueue = createQueue();
  private readonly unwatch: () => void;

  constructor(
    private readonly app: App,
    private readonly vault: Vault,
  ) {
    const indexed = app.metadataCache.on('changed', ({ path }) => this.onChanged(path));
    const unwatch = vault.watch((event) => {
      if (event.kind === 'renamed') this.onChanged(event.from);
      this.onChanged(event.path);
    });
    this.unwatch = (): void => {
      unwatch();
      app.metadataCache.offref(indexed);
    };
  }

  /** Counts ahead of the first request. */
  async prepare(): Promise<void> {
    await this.checkRules();
    await this.count();
    // The first run of this code is the slowest.
    await this.describe();
  }

  /** Null while a large vault is being counted. */
  async describe(): Promise<string | null> {
    const [conventions] = await Promise.all([this.vault.conventions(), this.checkRules()]);
    // `private: true` counts from the moment it is typed.
    for (const view of openEditors(this.app))
      if (view.file && (await hasPrivateMark(view.getViewData()))) this.markStale(view.file.path);
    if (this.stale.size > MOST_AWAITED) {
      this.countSoon();
      return null;
    }
    const [nameable] = await Promise.all([this.nameable(conventions), this.count()]);
    const templates = this.templatesIn(conventions.templates.folder);
    return describeVault({ tally: this.tally, conventions, templates, mayName: (path) => nameable.has(path) });
  }

  dispose(): void {
    this.unwatch();
    window.clearTimeout(this.timer);
    this.stale.clear();
  }

  private onChanged(path: string): void {
    // Nothing is counted until a chat is about to need it.
    if (!this.rules) return;
    this.markStale(path);
    this.countSoon();
  }

  private markStale(path: string): void {
    this.tally.remove(path);
    this.stale.set(path, ++this.changes);
  }

  private countSoon(): void {
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      // What fails stays stale, and is tried again.
      this.checkRules()
        .then(() => this.count())
        .catch(() => {});
    }, COUNT_DELAY_MS);
  }

  private async checkRules(): Promise<void> {
    const rules = await this.vault.privacyRules();
    if (rules === this.rules) return;
    this.rules = rules;
    this.tally = new Tally();
    for (const { path } of this.app.vault.getFiles()) this.stale.set(path, ++this.changes);
  }

  private count(): Promise<void> {
    return this.enqueue(async () => {
      const [paths, asOf] = [[...this.stale.keys()], this.changes];
      const open = await this.openAmong(paths);
      await mapYielding(paths, (path) => {
        if ((this.stale.get(path) ?? Infinity) > asOf) return;
        this.stale.delete(path);
        const file = this.app.vault.getFileByPath(path);
        if (!file || !open.has(path)) return;
        const cache = this.app.metadataCache.getFileCache(file);
        this.tally.add({ path, ...factsIn(cache), headings: (cache?.headings ?? []).map(({ heading }) => heading) });
      });
    });
  }

  private async openAmong(paths: string[]): Promise<Set<string>> {
    // The vault remembers its whole list, whereas single paths are looked up on disk.
    if (paths.length > MOST_AWAITED) return new Set((await this.vault.files()).map(({ path }) => path));
    const places = await this.vault.locateAll(paths.map(asVaultPath));
    return new Set(paths.filter((_, at) => places[at] && isOpen(places[at])));
  }

  /** A folder can be named before it exists. A template that is gone may have been a private note. */
  private async nameable({ daily, weekly, templates, newNoteFolder }: Conventions): Promise<Set<string>> {
    const folders = [daily.folder, weekly?.folder, templates.folder, newNoteFolder];
    const notes = [daily.template, weekly?.template].filter((path) => path && this.app.vault.getFileByPath(path));
    return (await this.openAmong([...folders, ...notes].flatMap((path) => path || []))).add('');
  }

  private templatesIn(folder: string | undefined): string[] {
    const children = folder ? (this.app.vault.getFolderByPath(folder)?.children ?? []) : [];
    return children
      .filter((child) => child instanceof TFile && child.extension === 'md' && this.tally.has(child.path))
      .map(({ path }) => titleOf(path))
      .sort();
  }
}
