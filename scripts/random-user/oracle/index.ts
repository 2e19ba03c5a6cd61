/** Judges from the disk, the requests and the pane alone. It shares nothing but labels with the plugin. */
import type { FakeApi, ReceivedRequest } from '../../../tests/support/fake-api';
import { heldCommands } from '../commands';
import type { Call } from '../model';
import { type Files, markersIn, noteAt, titleOf } from '../notes';
import { badge, button, buttons, composer, dialog, fill, historyRows, labelOf, shownText } from '../pane';
import type { Page } from '../site';
import type { World } from '../world';
import { Approvals } from './approvals';
import { Broken } from './broken';
import { Clips } from './clips';
import { Labels } from './labels';
import { Links } from './links';
import { Planted } from './planted';
import { Privacy } from './privacy';
import { Screen } from './screen';
import { Servers } from './servers';
import { Values } from './values';
import { Words } from './words';

const stringsIn = (value: unknown): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [String(value)];

export class Oracle {
  readonly privacy = new Privacy();
  readonly planted = new Planted();
  readonly words = new Words();
  readonly values = new Values();
  readonly labels = new Labels();
  readonly links = new Links();
  readonly servers = new Servers();
  readonly screen: Screen;
  readonly approvals: Approvals;
  private readonly clips = new Clips();
  private readonly calls = new Map<string, Call>();
  private readonly reported: Call[] = [];
  /** Found while a request was being answered. */
  private broken?: unknown;

  constructor(private readonly world: World) {
    const files = world.onDisk();
    this.approvals = new Approvals(files);
    this.screen = new Screen(world.dataDir);
    for (const text of files.values()) this.onWritten(text);
  }

  /** The user, or another program of theirs, has put this into a note. */
  onWritten(text: string): void {
    this.words.oweInNote(text);
    this.values.add(text);
    this.links.excuse();
  }

  /** Anyone may know a page, and its clip adds only properties: the day among them, which may turn meanwhile. */
  onPage(page: Page): void {
    const { url, title, paragraphs, image } = page;
    const days = [0, 600_000].map((ms) => new Date(Date.now() + ms).toLocaleDateString('sv'));
    this.privacy.disclose(url + title);
    this.values.add([`---\ntitle: ${title}\nsource: ${url}\ncreated:\n---`, ...days, ...paragraphs].join('\n'));
    // As a link. An embed would load whenever the note is opened.
    this.values.add(`[Image: Chart](${image})`);
    // A learning that is changed after the page was read names its site.
    this.values.add(`unverified: ${new URL(url).host}`);
    this.clips.expect(page);
  }

  onCall(call: Call): void {
    this.calls.set(`toolu_${call.word}`, call);
    this.privacy.disclose(JSON.stringify(call.input));
    this.values.add([`${call.word}:`, call.word, ...stringsIn(call.input)].join('\n'));
    this.approvals.onCall(call);
    this.labels.onCall(call);
    if (call.movesText) {
      this.words.allowMoving(call.changes ?? []);
      // A merge fences the properties that disagree, and names a second heading after its note.
      this.values.add(
        ['```yaml ``` # ##', ...(call.changes ?? []).map((path) => `${titleOf(path)} (${titleOf(path)})`)].join(' '),
      );
      this.labels.excuse(String(call.changes));
    }
    if (call.discards) this.labels.excuse(call.discards);
  }

  /** A request that the API turns away unread has not been sent, for what follows. */
  onRequest(request: ReceivedRequest, isRead: boolean): void {
    this.atRequest(() => {
      this.screen.checkRequest(request);
      this.privacy.checkRequest(request.wire);
      this.planted.checkRequest(request.body);
      if (isRead) this.privacy.disclose(request.wire);
      for (const { id, isError, text } of request.toolResults) {
        const call = this.calls.get(id);
        if (!call || !this.calls.delete(id)) continue;
        this.world.log(`${call.word} ${isError ? 'fails' : 'gives'} ${JSON.stringify(text.slice(0, 100))}`);
        this.labels.checkResult(call, isError, text);
        this.clips.checkResult(call, isError);
        this.reported.push(call);
      }
    });
  }

  onArrival(api: FakeApi, request: ReceivedRequest): void {
    this.atRequest(() => this.servers.checkRequest(api, request));
  }

  onFetch(url: string): void {
    this.world.log(`the site is asked for ${url}`);
    this.atRequest(() => this.approvals.checkFetch(url));
  }

  /** The embeddings endpoint is a party of its own. */
  onEmbedding(texts: string): void {
    this.world.log(`embeds ${JSON.stringify(texts.slice(0, 100))}`);
    this.atRequest(() =>
      this.privacy.atServer('embeddings', () => {
        this.privacy.checkRequest(texts);
        this.privacy.disclose(texts);
      }),
    );
  }

  /** What a server's handler finds is thrown after the step. */
  private atRequest(check: () => void): void {
    try {
      this.look();
      check();
    } catch (error) {
      this.broken ??= error;
    }
  }

  /** What could not be stored, or had not been yet, is lost with the app through no fault of the plugin. */
  async onClosed(): Promise<void> {
    this.look();
    this.words.releaseUnsaved();
    await this.onUnloaded();
  }

  async onUnloaded(): Promise<void> {
    this.approvals.onClosed();
    if (this.world.full.length > 0) this.words.release(this.words.missingFrom(await this.world.stored()).join());
  }

  look(): Files {
    const files = this.world.read();
    this.privacy.look(files);
    this.labels.look(files);
    this.clips.look(files);
    this.words.lookAtDisk(this.world.onDisk());
    for (const path of files.keys()) this.values.add(`[[${titleOf(path)}]] [[${path.replace(/\.md$/, '')}]]`);
    for (const path of this.approvals.discarded()) this.words.releaseNote(noteAt(path));
    return files;
  }

  /** After every step. */
  async check(): Promise<void> {
    const { world } = this;
    if (this.broken) throw this.broken;
    const [rejection] = world.apis.flatMap(({ rejections }) => rejections);
    if (rejection) throw new Broken('sound', 'the API rejected a request', rejection.message);
    this.screen.check();
    const files = this.look();
    try {
      this.words.checkNotes(files);
      this.values.check(files);
      this.approvals.check(files);
    } catch (error) {
      if (world.isOpen) throw error;
      world.log('the app is started, since a write that a kill cut short is mended then');
      await world.start();
      return this.check();
    }
    // An undo may be waiting for a command, or for the next start.
    if (!world.isOpen) return;
    if (heldCommands() === 0) this.approvals.endStep();
    for (const call of this.reported.splice(0)) this.approvals.close(call);
    this.labels.checkCards(files);
    // A command moves notes as sync does, and on a full disk a move with no checkpoint can stop halfway.
    if (world.model.runsCommands || world.full.length > 0) this.links.excuse();
    this.links.check(files);
    this.noteMode();
    if (!dialog() && this.words.missingFrom(shownText() + (await world.stored())).length > 0) await this.checkChats();
  }

  /** Opens every chat, as a user who misses something would. */
  async checkChats(): Promise<void> {
    const { world } = this;
    await world.openChips();
    // A rewording is on a card that waits, or in a notice that shows one at a time.
    const reworded = markersIn(await world.stored()).filter((word) => word.startsWith('zqt'));
    let seen = shownText() + reworded.join();
    const missing = (): string[] => this.words.missingFrom(seen);
    const showHistory = async (): Promise<void> => {
      for (const control of buttons('Chat history').slice(0, 1)) await world.click(control);
    };
    for (let index = 0, rounds = 1; missing().length > 0; index++) {
      world.log('the user looks through the chats');
      await showHistory();
      // A chat that is still running or being saved moves up the list meanwhile, so the list is gone through twice.
      if (index >= historyRows().length && rounds++ < 2) index = 0;
      const row = historyRows()[index];
      await world.click(row ?? button('New chat'));
      await world.openChips();
      seen += shownText();
      this.noteMode();
      if (row || missing().length === 0) continue;
      // Of several drafts that have no chat, the next shows once this one is out of the way.
      const box = composer();
      if (!box?.value) break;
      this.words.release(box.value);
      fill(box, '');
      for (const pill of buttons(/^Remove /)) await world.click(buttons(labelOf(pill))[0] ?? pill);
    }
    if (missing().length > 0) throw new Broken('kept', 'a message or draft is gone', missing().join());
  }

  /** A chat that is seen for the first time is in the mode that its badge shows. */
  noteMode(): void {
    const [shown, { chat }] = [badge(), this.world];
    if (shown && !this.approvals.modeOf(chat)) this.approvals.setMode(chat, labelOf(shown).replace(/^.*: /, ''));
  }
}
