import type { Setting } from 'obsidian';
import type { Connection } from '../../model/connection';
import type { ModelInfo } from '../../model/model';
import { getOrSet } from '../../platform/collections';
import { Listeners } from '../../platform/listeners';
import type { ConnectionChange } from '../../settings/connection-store';
import { listModels } from '../models/list-models';
import type { Services } from '../services';
import { whileShown } from './status';

/** The connection that the rows of the settings tab show and edit. */
class ShownConnection {
  private id?: string;
  private listed?: { from: string; models: ModelInfo[] };
  private readonly listeners = new Listeners();

  constructor(private readonly services: Services) {
    services.settings.onChange(() => this.listeners.emit());
  }

  get(): Connection {
    const { connections } = this.services.settings;
    const shown = connections.list().find(({ id }) => id === this.id) ?? connections.preferred();
    this.id = shown.id;
    return shown;
  }

  show(id: string): void {
    this.id = id;
    this.listeners.emit();
  }

  update(change: ConnectionChange): void {
    this.services.settings.connections.update(this.get().id, change);
  }

  /** Changes with anything that decides which server answers, and to whom. */
  get server(): string {
    const { id, api, apiKey, baseUrl } = this.get();
    return JSON.stringify([id, api, apiKey, baseUrl]);
  }

  /** What this server has listed, if it has been asked. */
  get models(): ModelInfo[] {
    return this.listed?.from === this.server ? this.listed.models : [];
  }

  async list(): Promise<void> {
    const from = this.server;
    if (this.models.length > 0) return;
    this.listed = { from, models: await listModels(this.services, this.get()) };
    this.listeners.emit();
  }

  /** Draws now and after each change, until the row has left the page. */
  draw(setting: Setting, draw: (connection: Connection) => void): void {
    whileShown(setting, this.listeners.subscribe, () => draw(this.get()));
    draw(this.get());
  }
}

const shown = new WeakMap<Services, ShownConnection>();

export const shownConnection = (services: Services): ShownConnection =>
  getOrSet(shown, services, () => new ShownConnection(services));

/** Leaves alone what is being typed. */
export function showValue(field: HTMLInputElement, value: string): void {
  if (field.doc.activeElement !== field) field.value = value;
}
