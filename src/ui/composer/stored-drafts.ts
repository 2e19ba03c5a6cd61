/** Drafts stay on this device, each under its chat's id. */
import * as database from 'idb-keyval';
import { type App, Notice } from 'obsidian';
import type { Attachment, Draft } from '../../chat/draft';
import { withPathTimes } from '../../chat/retry';
import { composerText } from '../../i18n/composer';
import { bodyOf, EMPTY_DRAFT, isEmpty, isOpenNote, sourceOf } from './drafts';

const VERSION = 1;
/** Local storage is small, shared with Obsidian, and written at every key. Larger attachments go to IndexedDB. */
const MAX_LOCAL_LENGTH = 100_000;
const NEW_CHATS_KEY = 'consilience-new-chats';

/** A note, or a selection in it, whose pill the user has removed. See `Vault.follow`. */
export interface Removal {
  path: string;
  at: number;
  /** Enough of the selected text to know it again. */
  selection?: string;
}

export interface ComposerState {
  draft: Draft;
  removed: Removal[];
  /** The draft holds a message that came back, so it has that message's pills and not those of the open note. */
  returned: boolean;
  /** Plan was chosen in a chat that has no file yet to say so. */
  planning?: boolean;
}

export const EMPTY_STATE: ComposerState = { draft: EMPTY_DRAFT, removed: [], returned: false };

interface Stored extends Draft, Partial<Omit<ComposerState, 'draft'>> {
  version: number;
  /** In place of `attachments`: their key in the database, which all vaults share, and what they are called. */
  apart?: { key: string; names: string };
}

const attachmentStore = database.createStore('consilience', 'draft-attachments');

/** The ids of chats that have no message yet, and so no file to be found by. Version 0.1 gave them all one id. */
export const loadNewChatIds = (app: App): string[] =>
  (app.loadLocalStorage(NEW_CHATS_KEY) as string[] | null) ?? ['new'];

export function saveNewChatIds(app: App, ids: string[]): void {
  try {
    app.saveLocalStorage(NEW_CHATS_KEY, ids);
  } catch {
    // The storage is full, which the user is told when a draft does not fit.
  }
}

export class StoredDraft {
  private apart: Stored['apart'];
  /** As last saved, so that large ones are not written again at every key. */
  private attachments?: Attachment[];
  private failing = false;

  constructor(
    private readonly app: App,
    public chatId: string,
  ) {}

  private get key(): string {
    return `consilience-draft-${this.chatId}`;
  }

  async load(): Promise<ComposerState> {
    const stored = this.app.loadLocalStorage(this.key) as Stored | null;
    if (stored?.version !== VERSION) return EMPTY_STATE;
    const { text, mentions, removed = [], planning, apart } = stored;
    const attachments = apart
      ? await database.get<Attachment[]>(apart.key, attachmentStore).catch(() => undefined)
      : stored.attachments;
    if (apart && !attachments) new Notice(composerText.draftLost(apart), 0);
    this.apart = apart;
    // Version 0.1 stored neither times nor `returned`.
    const draft = withPathTimes({ text, attachments: attachments ?? [], mentions }, Date.now());
    const state = { draft, removed, planning, returned: stored.returned ?? draft.attachments.some(isOpenNote) };
    this.save(state);
    return state;
  }

  save({ draft, ...rest }: ComposerState): void {
    const { attachments } = draft;
    const isSame =
      attachments.length === this.attachments?.length && attachments.every((one) => this.attachments?.includes(one));
    if (!isSame) this.storeLargeAttachments(attachments);
    const { apart } = this;
    const stored: Stored = { version: VERSION, ...draft, ...rest, ...(apart && { apart, attachments: [] }) };
    try {
      this.app.saveLocalStorage(
        this.key,
        isEmpty(draft) && rest.removed.length === 0 && !rest.planning ? null : stored,
      );
      this.failing = false;
    } catch {
      // The storage is full. Typing must go on, so the draft is kept in memory alone.
      if (!this.failing) new Notice(composerText.draftUnsaved());
      this.failing = true;
    }
  }

  /** The caller saves next, under the new id. */
  moveTo(chatId: string): void {
    this.app.saveLocalStorage(this.key, null);
    this.chatId = chatId;
  }

  /** Puts the attachments into the database, unless they fit into local storage. */
  private storeLargeAttachments(attachments: Attachment[]): void {
    this.attachments = attachments;
    if (attachments.reduce((length, one) => length + bodyOf(one).length, 0) <= MAX_LOCAL_LENGTH) {
      if (this.apart) database.del(this.apart.key, attachmentStore).catch(() => {});
      this.apart = undefined;
      return;
    }
    const key = this.apart?.key ?? crypto.randomUUID();
    database.set(key, attachments, attachmentStore).catch(() => new Notice(composerText.draftUnsaved()));
    this.apart = { key, names: attachments.map(sourceOf).join(', ') };
  }
}
