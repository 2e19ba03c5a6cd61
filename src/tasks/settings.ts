import type { FieldStyle } from '../markdown/tasks';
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
}

const PLUGIN = 'obsidian-tasks-plugin';

export async function readTaskSettings(vault: Pick<Vault, 'read' | 'configDir'>): Promise<TaskSettings> {
  const json = (name: string): Promise<unknown> =>
    vault
      .read(`${vault.configDir}/${name}`)
      .then((bytes): unknown => JSON.parse(new TextDecoder().decode(bytes)))
      .catch(() => null);
  const [enabled, saved] = await Promise.all([json('community-plugins.json'), json(`plugins/${PLUGIN}/data.json`)]);
  const data = isRecord(saved) ? saved : {};
  const style = data.taskFormat === 'dataview' ? 'dataview' : 'emoji';
  return {
    style: Array.isArray(enabled) && enabled.includes(PLUGIN) ? style : undefined,
    globalFilter: typeof data.globalFilter === 'string' ? data.globalFilter : '',
    setDoneDate: data.setDoneDate !== false,
    setCreatedDate: data.setCreatedDate === true,
    recurrenceOnNextLine: data.recurrenceOnNextLine === true,
    removeScheduledDateOnRecurrence: data.removeScheduledDateOnRecurrence === true,
  };
}
