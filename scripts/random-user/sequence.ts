import { domErrors } from '../../tests/support/dom';
import { startFakeApi } from '../../tests/support/fake-api';
import type { PluginFiles } from '../build';
import { ACTIONS, withinReach } from './actions';
import { LOCAL_MODELS } from './connections';
import { Dice, Impossible } from './dice';
import { Killed } from './lifetime';
import { Broken, STUCK } from './oracle/broken';
import { buttons, dialog } from './pane';
import { unlessStuck } from './time';
import { World } from './world';

const STEPS = 24;

/** Each step has a seed of its own, so that it does the same when others are left out. */
type Step = [action: string, seed: number];

export interface Setup {
  plugin: PluginFiles;
  /** The one that new chats speak. */
  api: string;
}

export interface Outcome {
  seed: number;
  steps: Step[];
  /** What happened, a line at a time. */
  story: string[];
  failure?: { kind: string; detail: string };
}

/** Errors that nothing caught. */
export const uncaught: unknown[] = domErrors;

async function survive(world: World, work: () => unknown): Promise<void> {
  try {
    await work();
    await world.settle();
  } catch (error) {
    if (!(error instanceof Killed)) throw error;
    world.log('the app ends');
    await world.end();
    await world.oracle.onClosed();
  }
}

async function check(world: World): Promise<void> {
  await world.oracle.check().catch((error: unknown) => survive(world, () => Promise.reject(error)));
  const error = uncaught.splice(0).find((each) => !(each instanceof Killed)) as Error | undefined;
  if (error) throw new Broken('sound', 'an error was not caught', error.stack ?? String(error));
}

/** Adds the step to `taken`, unless it is impossible. */
async function take(world: World, step: Step, taken: Step[]): Promise<void> {
  const [name, seed] = step;
  const line = world.story.push(`${String(taken.push(step)).padStart(3)}. ${name}`) - 1;
  try {
    await survive(world, () => ACTIONS[name]?.[1](world, new Dice(seed)));
  } catch (error) {
    if (!(error instanceof Impossible)) throw error;
    taken.pop();
    world.story.splice(line, 1);
    return;
  }
  await check(world);
}

/** Each sequence leaves some actions out and favours others, which reaches more states than an even mix. */
async function improvise(world: World, dice: Dice, taken: Step[]): Promise<void> {
  const weights = new Map(
    Object.entries(ACTIONS).map(([name, [weight]]) => [name, weight * dice.pick(weight > 8 ? [1] : [0.1, 1, 1, 2.5])]),
  );
  if (dice.chance(0.5)) await take(world, ['choose a mode', dice.seed()], taken);
  while (taken.length < STEPS) {
    const untried = new Set(withinReach(world));
    for (const count = taken.length; taken.length === count;) {
      const name = dice.weighted([...untried], (each) => weights.get(each) ?? 0);
      untried.delete(name);
      await take(world, [name, dice.seed()], taken);
    }
  }
}

/** What is stored must also be within the user's reach. */
async function lookBack(world: World): Promise<void> {
  world.story.push('     At the end:');
  world.full = [];
  if (!world.isOpen) await world.start();
  world.lifetime.changesLeft = Infinity;
  for (const cancel of buttons('Cancel', dialog() ?? null)) await world.click(cancel);
  await check(world);
  await world.oracle.checkChats();
}

/** Plays the seed's own steps, or the given ones on the seed's vault. */
export async function play({ plugin, api: dialect }: Setup, seed: number, given?: Step[]): Promise<Outcome> {
  const dice = new Dice(seed);
  const api = await startFakeApi({ localModels: LOCAL_MODELS });
  const world = new World(plugin, api, dialect, dice);
  const outcome: Outcome = { seed, steps: [], story: world.story };
  const steps = async (): Promise<void> => {
    await world.start();
    await check(world);
    if (!given) await improvise(world, dice, outcome.steps);
    for (const step of given ?? []) if (withinReach(world).includes(step[0])) await take(world, step, outcome.steps);
    await lookBack(world);
  };
  try {
    await unlessStuck(steps());
  } catch (error) {
    const { message, stack = message } = error as Error;
    outcome.failure = error instanceof Broken ? { kind: error.kind, detail: message } : { kind: STUCK, detail: stack };
  }
  await world.end().catch(() => {});
  await world.remove();
  uncaught.length = 0;
  return outcome;
}

/** Leaves out every step without which it fails in the same way. */
export async function shrink(setup: Setup, failed: Outcome): Promise<Outcome> {
  let best = failed;
  for (let index = best.steps.length - 1; index >= 0; index = Math.min(index, best.steps.length) - 1) {
    const shorter = await play(setup, best.seed, best.steps.toSpliced(index, 1));
    if (shorter.failure?.kind === failed.failure?.kind) best = shorter;
  }
  return best;
}
