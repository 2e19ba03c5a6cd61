import type { Attachment, Draft } from '../../chat/draft';
import { isMerelyOpen } from '../../chat/only-named';
import { withPathTimes } from '../../chat/retry';
import { Listeners } from '../../platform/listeners';
import { isMentioned, type Mention } from '../../privacy/mentions';
import { showErrors } from '../base/show-errors';
import { type CurrentPaths, type DatedPath, keyOf } from './current-paths';
import { bodyOf, EMPTY_DRAFT, isEmpty, mergeDrafts, sourceOf } from './drafts';
import { type ComposerState, EMPTY_STATE, type Removal, type StoredDraft } from './stored-drafts';

/** What the user has typed on a waiting card. */
export interface CardInput {
  questionId: string;
  note: string;
}

const KEPT_OF_SELECTION = 200;

const fingerprintOf = (attachment: Attachment): string | undefined =>
  attachment.kind === 'selection'
    ? `${attachment.text.length}:${attachment.text.slice(0, KEPT_OF_SELECTION)}`
    : undefined;

const removalsOf = (attachments: Attachment[]): Removal[] =>
  attachments.flatMap((one) =>
    one.kind === 'note' || one.kind === 'selection'
      ? { path: one.path, at: one.at ?? Date.now(), selection: fingerprintOf(one) }
      : [],
  );

/** All that the user has typed or chosen in one chat and not yet sent. Every pane on that chat shows the same one. */
export class ChatInput {
  readonly changed = new Listeners();
  readonly cardChanged = new Listeners();
  card: CardInput | null = null;
  /** Set while files are being read. It tells whether all of them were attached. */
  reading: Promise<boolean> | null = null;
  /** A selection is sent once, though it stays selected in the editor. */
  private sentSelections: Removal[] = [];
  /** Messages that have been sent, but that the chat's file does not hold yet. */
  private readonly unsaved = new Set<Draft>();

  constructor(
    private readonly stored: StoredDraft,
    private readonly paths: CurrentPaths,
    private state: ComposerState = EMPTY_STATE,
  ) {}

  get chatId(): string {
    return this.stored.chatId;
  }

  get draft(): Draft {
    return this.state.draft;
  }

  get planning(): boolean {
    return this.state.planning ?? false;
  }

  set planning(planning: boolean) {
    if (planning !== this.planning) this.set({ planning });
  }

  /** The files and folders that have to be followed through renames. */
  get files(): DatedPath[] {
    return [...this.draft.attachments.filter((one) => 'path' in one), ...this.state.removed, ...this.sentSelections];
  }

  /** What a message would carry, given the open note and its selection, and the files that its text links to. */
  pills(open: Attachment[], linked: Attachment[]): Attachment[] {
    const offered = (some: Attachment[]): Attachment[] =>
      this.state.returned ? [] : some.filter((one) => !this.isRemoved(one));
    const chosen = [...this.draft.attachments, ...offered(linked)];
    // A file that is merely open is only named, so it must not stand in for one that was chosen.
    const yields = (one: Attachment): boolean => isMerelyOpen(one) && chosen.some((other) => this.same(one, other));
    return this.distinct([...offered(open).filter((one) => !yields(one)), ...chosen]);
  }

  /** `mention` is a name in `text` that has just been picked from a list. */
  type(text: string, mention?: Mention): void {
    const { draft } = this;
    this.set({ draft: { ...draft, text, ...(mention && { mentions: [...(draft.mentions ?? []), mention] }) } });
  }

  attach(attachments: Attachment[]): void {
    this.set({ draft: { ...this.draft, attachments: this.distinct([...this.draft.attachments, ...attachments]) } });
    showErrors(this.paths.refresh());
  }

  /** `count` is the number of files that the user gave. */
  async attachOnceRead(files: Promise<Attachment[]>, count: number): Promise<void> {
    const attached = files.then((read) => {
      this.attach(read);
      return read.length === count;
    });
    const reading = Promise.all([this.reading ?? true, attached.catch(() => false)]).then((all) => {
      if (this.reading === reading) this.reading = null;
      return all.every(Boolean);
    });
    this.reading = reading;
    await attached;
  }

  /** A manual attachment is recorded as removed too, or it would reappear as the open note. */
  remove(pill: Attachment): void {
    this.set({
      draft: { ...this.draft, attachments: this.draft.attachments.filter((other) => !this.same(other, pill)) },
      removed: [...this.state.removed, ...removalsOf([pill])],
    });
  }

  /** Puts text into the composer, ahead of whatever is typed there already. */
  prepend(text: string): void {
    this.type(mergeDrafts([{ text, attachments: [] }, this.draft]).text);
  }

  /** The same for messages that were sent or queued, which come back with their own pills and no others. */
  takeBack(messages: readonly Draft[], sentAt = Date.now()): void {
    if (messages.length === 0) return;
    for (const message of messages) this.unsaved.delete(message);
    const draft = mergeDrafts([...messages.map((message) => withPathTimes(message, sentAt)), this.draft]);
    this.set({ draft: { ...draft, attachments: this.distinct(draft.attachments) }, returned: true });
    showErrors(this.paths.refresh());
  }

  inheritRemovals(origin: ChatInput): void {
    this.set({ removed: origin.state.removed });
  }

  /** The message that the draft makes with the pills that are shown. */
  toMessage(pills: Attachment[]): Draft {
    const text = this.draft.text.trim();
    const mentions = this.draft.mentions?.filter((mention) => isMentioned(text, mention)) ?? [];
    return withPathTimes({ text, attachments: pills, ...(mentions.length > 0 && { mentions }) }, Date.now());
  }

  /** Empties the composer after sending. Removed attachments stay removed. */
  markSent(open: Attachment[]): void {
    this.sentSelections = removalsOf(open.filter(({ kind }) => kind === 'selection'));
    this.set({ draft: EMPTY_DRAFT });
  }

  /** Until `saved` resolves, a restart finds the message in the draft. */
  async storeUntil(saved: Promise<void>, message: Draft): Promise<void> {
    this.unsaved.add(message);
    this.save();
    await saved;
    if (this.unsaved.delete(message)) this.save();
  }

  setCard(card: CardInput): void {
    this.card = card;
    this.save();
    this.cardChanged.emit();
  }

  /** The note on a card that went away unanswered moves to the composer. */
  closeCard(how: 'answered' | 'unanswered'): void {
    const note = this.card?.note?.trim();
    this.card = null;
    if (note && how === 'unanswered') this.prepend(note);
    else this.save();
  }

  moveTo(chatId: string): void {
    this.stored.moveTo(chatId);
    this.save();
  }

  clear(): void {
    this.card = null;
    this.unsaved.clear();
    this.set(EMPTY_STATE);
  }

  private set(change: Partial<ComposerState>): void {
    const state = { ...this.state, ...change };
    this.state = { ...state, returned: state.returned && !isEmpty(state.draft) };
    this.save();
    this.changed.emit();
  }

  /** A card's note and the unsaved messages would not outlive a restart, so they are stored as part of the draft. */
  private save(): void {
    const note = { text: this.card?.note?.trim() ?? '', attachments: [] };
    const draft = mergeDrafts([...this.unsaved, note, this.draft]);
    this.stored.save({ ...this.state, draft, returned: this.state.returned || this.unsaved.size > 0 });
  }

  private isRemoved(pill: Attachment): boolean {
    if (!('path' in pill)) return false;
    const { path } = pill;
    const candidates = [...this.state.removed, ...this.sentSelections].filter(
      ({ selection }) => selection === fingerprintOf(pill),
    );
    // Treated as removed when unsure: a new file may be a removed one that moved or was replaced.
    return candidates.some((one) => this.paths.isPending(path) || (this.paths.of(one) ?? one.path) === path);
  }

  private same(a: Attachment, b: Attachment): boolean {
    const source = (one: Attachment): string => ('path' in one ? (this.paths.of(one) ?? keyOf(one)) : sourceOf(one));
    return a.kind === b.kind && source(a) === source(b) && bodyOf(a) === bodyOf(b);
  }

  /** Keeps the first of any duplicates. */
  private distinct(attachments: Attachment[]): Attachment[] {
    return attachments.filter((one, index) => attachments.findIndex((other) => this.same(one, other)) === index);
  }
}
