import type { Location } from '../tools/sources';

export interface PaletteCommand {
  id: string;
  name: string;
}

/** Obsidian's window. */
export interface Workspace {
  /** The file that a command would act on. */
  activePath(): string | undefined;
  /** Brings a file to the front without taking the keyboard. False if Obsidian does not list it. */
  show(location: Location): Promise<boolean>;
  /** All but this plugin's own. */
  commands(): PaletteCommand[];
  /** Resolves once it has returned, its dialogs have closed and files have stopped changing. False if the command cannot run now. */
  run(id: string, signal: AbortSignal): Promise<boolean>;
}
