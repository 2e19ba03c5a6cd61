import type { App } from 'obsidian';
import { DEFAULT_MODEL } from '../../model/catalogue';
import { awaitsAddress, type Connection, FIRST_CONNECTION, isSetUp, originOf } from '../../model/connection';
import { APIS, PROVIDER_IDS, type ProviderId, PROVIDERS } from '../../model/providers';
import { isRecord } from '../../platform/is-record';
import type { ConnectionChange, Connections, ModelChoice } from '../connection-store';

const LIST_ITEM = 'consilience-connections';
const PREFERRED_ITEM = 'consilience-preferred-connection';
const choiceItem = (chatId: string): string => `consilience-chat-model-${chatId}`;

/** The first connection's have no suffix, and so are those of the time when there was only one. */
function namesOf(id: string): { address: string; key: string; keyOrigin: string } {
  const suffix = id === FIRST_CONNECTION ? '' : `-${id}`;
  return {
    address: `consilience-base-url${suffix}`,
    key: `consilience-api-key${suffix}`,
    /** The origin that the key was entered for. */
    keyOrigin: `consilience-api-key-origin${suffix}`,
  };
}

type Entry = Omit<Connection, 'apiKey' | 'baseUrl'>;

const newEntry = (id: string, provider: ProviderId): Entry => ({
  id,
  provider,
  api: PROVIDERS[provider].apis[0],
  model: provider === 'anthropic' && id !== FIRST_CONNECTION ? DEFAULT_MODEL : '',
  models: [],
});

const isEntry = (value: unknown): value is Entry =>
  isRecord(value) &&
  typeof value.id === 'string' &&
  typeof value.model === 'string' &&
  Array.isArray(value.models) &&
  PROVIDER_IDS.some((id) => id === value.provider) &&
  APIS.some((api) => api === value.api);

export class ObsidianConnections implements Connections {
  /** A chat asks at every token. */
  private cached?: Connection[];

  constructor(
    private readonly app: App,
    private readonly syncedModel: () => string,
    private readonly onChange: () => void,
  ) {}

  /** A model of another server was once synced too. It is taken over, so that another device cannot change it. */
  load(): void {
    this.cached = undefined;
    const model = this.syncedModel();
    const isOwnServers = this.app.loadLocalStorage(LIST_ITEM) === null && this.preferred().baseUrl;
    if (isOwnServers && !model.startsWith('claude-')) this.update(FIRST_CONNECTION, { model });
  }

  list(): Connection[] {
    this.cached ??= this.entries().map((entry) => this.completed(entry));
    return this.cached.map((each) =>
      each.id === FIRST_CONNECTION && !each.model ? { ...each, model: this.syncedModel() } : each,
    );
  }

  preferred(): Connection {
    const all = this.list();
    const preferred: unknown = this.app.loadLocalStorage(PREFERRED_ITEM);
    return all.find(({ id }) => id === preferred) ?? all.find(isSetUp) ?? (all[0] as Connection);
  }

  prefer(id: string): void {
    this.app.saveLocalStorage(PREFERRED_ITEM, id);
    this.onChange();
  }

  add(provider: ProviderId): Connection {
    const entry = newEntry(crypto.randomUUID().slice(0, 8), provider);
    this.save([...this.entries(), entry]);
    return this.completed(entry);
  }

  update(id: string, { apiKey, baseUrl, ...change }: ConnectionChange): void {
    const before = this.list().find((each) => each.id === id);
    if (!before) return;
    // Setting up a second connection does not take new chats from the first.
    if (isSetUp(this.preferred()) && this.list().length > 1)
      this.app.saveLocalStorage(PREFERRED_ITEM, this.preferred().id);
    const { secretStorage } = this.app;
    const names = namesOf(id);
    const after = { ...before, baseUrl: baseUrl === undefined ? before.baseUrl : baseUrl?.trim() || null };
    if (apiKey !== undefined || baseUrl !== undefined) {
      const isForNewAddress = apiKey !== undefined || awaitsAddress(before);
      // In this order, so that at no moment is a key stored for an address that it was not entered for.
      if (apiKey !== undefined) secretStorage.setSecret(names.key, '');
      secretStorage.setSecret(names.keyOrigin, isForNewAddress ? originOf(after) : this.keyOrigin(before));
      if (apiKey) secretStorage.setSecret(names.key, apiKey.trim());
      this.app.saveLocalStorage(names.address, after.baseUrl);
    }
    this.save(this.entries().map((entry) => (entry.id === id ? { ...entry, ...change } : entry)));
  }

  remove(id: string): void {
    const names = namesOf(id);
    this.app.secretStorage.setSecret(names.key, '');
    this.app.saveLocalStorage(names.address, null);
    this.save(this.entries().filter((entry) => entry.id !== id));
  }

  choiceOf(chatId: string): ModelChoice | undefined {
    return (this.app.loadLocalStorage(choiceItem(chatId)) as ModelChoice | null) ?? undefined;
  }

  setChoice(chatId: string, choice: ModelChoice | undefined): void {
    this.app.saveLocalStorage(choiceItem(chatId), choice ?? null);
  }

  private entries(): Entry[] {
    const stored: unknown = this.app.loadLocalStorage(LIST_ITEM);
    if (stored === null) return [newEntry(FIRST_CONNECTION, 'anthropic')];
    const entries = Array.isArray(stored) ? stored.filter(isEntry) : [];
    // Not under the first one's id, which would hand it that one's chats.
    return entries.length > 0 ? entries : [newEntry('claude', 'anthropic')];
  }

  private completed(entry: Entry): Connection {
    const names = namesOf(entry.id);
    const address: unknown = this.app.loadLocalStorage(names.address);
    const addressed = { ...entry, baseUrl: (typeof address === 'string' && address) || null, apiKey: null };
    const isForHere = this.keyOrigin(addressed) === originOf(addressed);
    return { ...addressed, apiKey: (isForHere && this.app.secretStorage.getSecret(names.key)) || null };
  }

  /** A key that was stored without its origin is for the address that is set. */
  private keyOrigin(connection: Connection): string {
    return this.app.secretStorage.getSecret(namesOf(connection.id).keyOrigin) || originOf(connection);
  }

  private save(entries: Entry[]): void {
    this.app.saveLocalStorage(LIST_ITEM, entries);
    this.cached = undefined;
    this.onChange();
  }
}
