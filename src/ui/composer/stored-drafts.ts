/** Drafts stay on this device. All chats that have no message yet share the id `null`. */
import * as database from 'idb-keyval';
import { type App, Notice } from 'obsidian';
import type { Attachment, Draft } from '../../core/draft';
import { composerText } from '../../i18n/composer';
import { bodyOf, EMPTY_DRAFT, isEmpty, sourceOf } from './drafts';

const VERSION = 1;
/** Local storage is small, shared with Obsidian, and written at every key. Larger attachments go to IndexedDB. */
const MAX_LOCAL_LENGTH = 100_000;

interface Stored extends Draft {
  version: number;
  /** In place of `attachments`: their key in the database, which all vaults share, and what they are called. */
  apart?: { key: string; names: string };
}

const shelf = database.createStore('consilience', 'draft-attachments');
/** The drafts that local storage does not hold whole. */
const large = new Map<string | null, Draft>();

const keyOf = (chatId: string | null): string => `consilience-draft-${chatId ?? 'new'}`;

function readStored(app: App, chatId: string | null): Stored | undefined {
  const stored = app.loadLocalStorage(keyOf(chatId)) as Stored | null;
  return stored?.version === VERSION ? stored : undefined;
}

/** Brings the database in line with `attachments`, and says where they are unless they fit into local storage. */
function setApart(attachments: Attachment[], previous: Stored['apart']): Stored['apart'] {
  if (attachments.reduce((length, one) => length + bodyOf(one).length, 0) <= MAX_LOCAL_LENGTH) {
    if (previous) database.del(previous.key, shelf).catch(() => {});
    return undefined;
  }
  const key = previous?.key ?? crypto.randomUUID();
  database.set(key, attachments, shelf).catch(() => new Notice(composerText.draftUnsaved()));
  return { key, names: attachments.map(sourceOf).join(', ') };
}

export function saveDraft(app: App, chatId: string | null, draft: Draft): void {
  const before = readStored(app, chatId)?.apart;
  const known = large.get(chatId);
  const apart = known?.attachments === draft.attachments ? before : setApart(draft.attachments, before);
  const stored: Stored = { version: VERSION, text: draft.text, attachments: apart ? [] : draft.attachments, apart };
  large.set(chatId, draft);
  try {
    app.saveLocalStorage(keyOf(chatId), isEmpty(draft) ? null : stored);
    if (!apart) large.delete(chatId);
  } catch {
    // The storage is full. Typing must go on, so the draft is kept in memory alone.
    if (!known) new Notice(composerText.draftUnsaved());
  }
}

/** Comes before the first `loadDraft` of a chat, to fetch its large attachments. */
export async function fetchDraft(app: App, chatId: string | null): Promise<void> {
  const { text = '', apart } = readStored(app, chatId) ?? {};
  if (!apart || large.has(chatId)) return;
  const attachments = await database.get<Attachment[]>(apart.key, shelf).catch(() => undefined);
  if (large.has(chatId)) return;
  if (attachments) return void large.set(chatId, { text, attachments });
  new Notice(composerText.draftLost(apart), 0);
  saveDraft(app, chatId, { text, attachments: [] });
}

export function loadDraft(app: App, chatId: string | null): Draft {
  const { text, attachments } = large.get(chatId) ?? readStored(app, chatId) ?? EMPTY_DRAFT;
  return { text, attachments };
}
