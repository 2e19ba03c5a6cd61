/** One sequence's vault, device, API and app. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type FakeApi, startFakeApi } from '../../tests/support/fake-api';
import type { FakeEmbeddings } from '../../tests/support/fake-embeddings';
import type { PluginFiles } from '../build';
import type { Device } from '../preview/backend';
import type { App } from '../preview/obsidian/app';
import type { MarkdownView } from '../preview/obsidian/markdown-view';
import { createScratchVault, type ScratchVault } from '../preview/scratch-vault';
import { heldCommands } from './commands';
import { ADDED_MODEL, deviceWithConnections, LOCAL_MODELS } from './connections';
import { type Dice, need } from './dice';
import { launch } from './launch';
import { Killed, Lifetime } from './lifetime';
import { Model } from './model';
import { type Files, firstVault, isVisible, Markers, noteAt, readFolder } from './notes';
import { Oracle } from './oracle';
import { click, closedChips } from './pane';
import { Site } from './site';
import { drain, elapse } from './time';

/** Long enough for the pane to be drawn and for Obsidian to notice the disk, and too short for it to save typing. */
const MOMENT_MS = 200;
/** Settings, chats, and what commands plant, also in the trash. */
const NOT_NOTES = /^\.(obsidian|consilience)$|(^|\/)(AGENTS|Planted)/;

const editorsOf = (app?: App): MarkdownView[] =>
  (app?.workspace.getLeavesOfType('markdown') ?? []).map(({ view }) => view as MarkdownView).filter(({ file }) => file);

export class World {
  readonly markers = new Markers();
  readonly model: Model;
  readonly oracle: Oracle;
  readonly story: string[] = [];
  /** The folders whose disk has no room. */
  full: string[] = [];
  /** Started when the user first turns on search by meaning. */
  embeddings?: FakeEmbeddings;
  readonly apis: FakeApi[] = [];
  readonly site = new Site((url) => this.oracle.onFetch(url));
  readonly device: Device;
  readonly language: 'en' | 'ja';
  private readonly scratch: ScratchVault;
  /** Most steps concern one note, so that they meet. */
  private readonly favourite: string;
  private running?: { lifetime: Lifetime; app?: App };

  constructor(
    private readonly plugin: PluginFiles,
    api: FakeApi,
    dialect: string,
    dice: Dice,
  ) {
    const { files, privateFolder } = firstVault(this.markers, dice);
    this.scratch = createScratchVault({
      ...files,
      '.obsidian/app.json': JSON.stringify({ alwaysUpdateLinks: true }),
      '.obsidian/plugins/consilience/data.json': JSON.stringify({ format: 1, privateFolders: [privateFolder] }),
    });
    process.env.CONSILIENCE_DATA_DIR = this.scratch.dataDir;
    this.device = deviceWithConnections(api, dialect);
    this.favourite = noteAt(dice.pick(Object.keys(files).slice(0, 5)));
    this.model = new Model(this, dice);
    this.language = dice.chance(0.25) ? 'ja' : 'en';
    if (this.language === 'ja') this.log('Obsidian is in Japanese');
    this.oracle = new Oracle(this);
    this.oracle.privacy.addFolder(privateFolder);
    this.answerAt(api);
  }

  /** One more server, with the same model behind it. */
  async startApi(key: string | null): Promise<FakeApi> {
    const api = await startFakeApi({ key, localModels: [...LOCAL_MODELS, ADDED_MODEL] });
    this.answerAt(api);
    return api;
  }

  private answerAt(api: FakeApi): void {
    this.apis.push(api);
    api.always((request) => {
      this.oracle.onArrival(api, request);
      return this.oracle.privacy.atServer(request.headers.host ?? '', () => this.model.answer(request));
    });
  }

  get root(): string {
    return this.scratch.root;
  }

  get dataDir(): string {
    return this.scratch.dataDir;
  }

  get isOpen(): boolean {
    return this.running?.lifetime.over === false;
  }

  get app(): App {
    return need(this.isOpen && this.running?.app);
  }

  get lifetime(): Lifetime {
    return need(this.isOpen && this.running?.lifetime);
  }

  /** The chat in the pane, by the state that its view gives Obsidian. */
  get chat(): string {
    return String(this.app.workspace.getLeavesOfType('consilience-chat')[0]?.getViewState().state?.chatId);
  }

  log(event: string): void {
    this.story.push(`     ${event}`);
  }

  editors(): MarkdownView[] {
    return this.isOpen ? editorsOf(this.running?.app) : [];
  }

  /** The notes and the trash, as they are on disk. */
  onDisk(): Map<string, string> {
    return readFolder(this.root, NOT_NOTES).files;
  }

  /** The same, with what an editor has yet to save. */
  read(): Files {
    const files = this.onDisk();
    for (const view of this.editors()) {
      const [path, text] = [view.file?.path ?? '', view.getViewData()];
      if (text !== view.data && files.has(path)) files.set(path, text);
    }
    return files;
  }

  /** All else that would outlast the app, in whatever format. */
  async stored(): Promise<string> {
    const own = join(this.root, '.consilience');
    const files = existsSync(own) ? readFolder(own).files.values() : [];
    return [...files, JSON.stringify(await this.device.load())].join('\n');
  }

  paths(wanted = isVisible): string[] {
    const paths = [...this.onDisk().keys()].filter((path) => path.endsWith('.md') && wanted(path));
    return paths.sort((a, b) => (noteAt(a) + a < noteAt(b) + b ? -1 : 1));
  }

  folders(): string[] {
    return readFolder(this.root, /^(\.|Consilience)/).folders.sort();
  }

  pickNote(dice: Dice): string {
    return dice.weighted(this.paths(), (path) => (noteAt(path) === this.favourite ? 6 : 1));
  }

  /** Lets time pass. Throws `Killed` if the app dies meanwhile. */
  async settle(ms = MOMENT_MS): Promise<void> {
    await elapse(this.isOpen ? ms : 0, () => this.model.paused.size + heldCommands());
    if (this.running?.lifetime.over) throw new Killed();
  }

  async click(element: HTMLElement): Promise<void> {
    click(element);
    await this.settle();
  }

  /** The note that went with a denial is inside the call's chip. */
  async openChips(): Promise<void> {
    const chips = closedChips();
    chips.forEach(click);
    if (chips.length > 0) await this.settle(20);
  }

  /** Lets time pass until the work is done. It is Obsidian's own, which a kill would spoil whatever the plugin did. */
  async finish<T>(work: () => Promise<T>): Promise<T> {
    const { lifetime } = this;
    const { changesLeft } = lifetime;
    lifetime.changesLeft = Infinity;
    let done = false;
    const result = work().finally(() => (done = true));
    result.catch(() => {});
    for (let tries = 0; !done; tries++) {
      if (tries > 1000) throw new Error('Obsidian waits for ever.');
      await this.settle(tries > 0 ? 1 : 0);
    }
    lifetime.changesLeft = changesLeft;
    return result;
  }

  async saveEditors(): Promise<void> {
    for (const view of this.editors()) await this.finish(() => view.save());
  }

  async start(): Promise<void> {
    const lifetime = new Lifetime((location) => this.full.some((folder) => location.startsWith(folder)));
    const running: World['running'] = (this.running = { lifetime });
    running.app = await this.finish(() => launch(this.plugin, lifetime, this));
    await this.settle();
  }

  /** Obsidian does not unload its plugins when it quits, so quitting and being killed end alike. */
  async end(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    // Typing that has not been saved goes with the app.
    for (const view of editorsOf(running?.app))
      if (view.getViewData() !== this.onDisk().get(view.file?.path ?? ''))
        this.oracle.approvals.expect(view.file?.path ?? '');
    running?.lifetime.end();
    await drain(() => 0);
    running?.lifetime.closeFiles();
    document.body = document.createElement('body');
  }

  async remove(): Promise<void> {
    for (const api of this.apis) await api.close().catch(() => {});
    await this.embeddings?.close();
    this.site.close();
    this.scratch.remove();
  }
}
