import type { Dice } from '../dice';
import type { World } from '../world';

/**
 * How often it is tried, and what it does. It first asks for all that it depends on through `need`, `dice.pick` or
 * `button`, which throw when that is not there, and another action is tried instead.
 */
export type Action = [weight: number, act: (world: World, dice: Dice) => Promise<unknown> | void];

export type Actions = Record<string, Action>;

export const actions = <Name extends string>(table: Record<Name, Action>): Record<Name, Action> => table;
