import type { FieldStyle, Statuses } from '../markdown/tasks';
import { isRecord } from '../platform/is-record';
import type { Vault } from '../vault/vault';

/** What the Tasks plugin is set to do on completing a task. */
export interface TaskSettings {
  /** How it writes fields. Undefined in a vault without it, where a plain task is only ticked. */
  style?: FieldStyle;
  /** Only tasks that hold this text are the plugin's. */
  globalFilter: string;
  setDoneDate: boolean;
  setCreatedDate: boolean;
  recurrenceOnNextLine: boolean;
  removeScheduledDateOnRecurrence: boolean;
  statuses?: Statuses;
}

const PLUGIN = 'obsidian-tasks-plugin';

const STATUS_TYPES: Statuses = {
  TODO: 'todo',
  IN_PROGRESS: 'in progress',
  DONE: 'done',
  CANCELLED: 'cancelled',
  NON_TASK: 'not a task',
};

function statusesIn(saved: unknown): Statuses {
  const listed = isRecord(saved) ? [saved.coreStatuses, saved.customStatuses].flat().filter(isRecord) : [];
  // Reversed, so that the first of two with one symbol counts.
  return Object.fromEntries(listed.reverse().map(({ symbol, type }) => [String(symbol), STATUS_TYPES[String(type)]]));
}

export async function readTaskSettings(vault: Pick<Vault, 'read' | 'configDir'>): Promise<TaskSettings> {
  const json = (name: string): Promise<unknown> =>
    vault
      .read(`${vault.configDir}/${name}`)
      .then((bytes): unknown => JSON.parse(new TextDecoder().decode(bytes)))
      .catch(() => null);
  const [enabled, saved] = await Promise.all([json('community-plugins.json'), json(`plugins/${PLUGIN}/data.json`)]);
  const data = isRecord(saved) ? saved : {};
  const style = data.taskFormat === 'dataview' ? 'dataview' : 'emoji';
  const isOn = Array.isArray(enabled) && enabled.includes(PLUGIN);
  return {
    style: isOn ? style : undefined,
    statuses: isOn ? statusesIn(data.statusSettings) : undefined,
    globalFilter: typeof data.globalFilter === 'string' ? data.globalFilter : '',
    setDoneDate: data.setDoneDate !== false,
    setCreatedDate: data.setCreatedDate === true,
    recurrenceOnNextLine: data.recurrenceOnNextLine === true,
    removeScheduledDateOnRecurrence: data.removeScheduledDateOnRecurrence === true,
  };
}
