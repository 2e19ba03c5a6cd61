import type { Dice } from './dice';
import type { World } from './world';

/** What a call would do if it ran. The oracle judges by this, and not by what the plugin makes of it. */
export interface Intent {
  tool: string;
  input: object;
  /** The paths that it changes. */
  changes?: string[];
  /** The address that it asks for. */
  fetches?: string;
  /** A path whose text it discards. */
  discards?: string;
  /** It may be undone by moving or deleting a whole file. */
  wholeFile?: boolean;
  /** It carries text from one of its notes to the other. */
  movesText?: boolean;
}

export interface Aim {
  world: World;
  dice: Dice;
  word: string;
  path: string;
  text: string;
}

export type Intents = [weight: number, intend: (aim: Aim) => Intent][];

export const intents = (table: Intents): Intents => table;
