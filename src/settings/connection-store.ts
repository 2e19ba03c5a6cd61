import type { Connection } from '../model/connection';
import type { Effort } from '../model/model';
import type { ProviderId } from '../model/providers';

/** A chat's own connection and, once the user has picked them there, its model and effort. */
export interface ModelChoice {
  connection: string;
  model?: string;
  effort?: Effort;
}

export type ConnectionChange = Partial<Pick<Connection, 'api' | 'apiKey' | 'baseUrl' | 'model' | 'models' | 'titles'>>;

/** All of this stays on the device, so neither synced settings nor a synced chat can say where notes go. */
export interface Connections {
  /** Never empty. Each has its key only if that was entered for its present address. */
  list(): Connection[];
  /** The one that new chats use. */
  preferred(): Connection;
  prefer(id: string): void;
  add(provider: ProviderId): Connection;
  update(id: string, change: ConnectionChange): void;
  /** Forgets its key too. */
  remove(id: string): void;
  choiceOf(chatId: string): ModelChoice | undefined;
  setChoice(chatId: string, choice: ModelChoice | undefined): void;
}
