/** What the user does with the parts of a card of files. */
import { type Dice, need } from '../dice';
import { notesIn } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';
import { CHAT_ACTIONS, showHistory } from './chat';

const PART = /^(Change \d+|Move it)$/;
const AGENT_MARKER = /zqa[a-z]{3}/;

const parts = (): HTMLInputElement[] =>
  ui.checkboxes(need(ui.card())).filter((box) => PART.test(ui.labelOf(box)) && ui.isEnabled(box));

const fileLabelOf = (box: Element): string => ui.labelOf(need(box.closest('.csl-file')?.querySelector('input')));

/** The new lines or the new path that the checkbox stands for. Each holds the marker of the call that proposed it. */
function proposedBy(box: HTMLInputElement): string[] {
  if (ui.labelOf(box) === 'Move it') return fileLabelOf(box).split(' → ').slice(1);
  return ui.all('ins', box.closest('.csl-hunk')).map(({ textContent }) => textContent);
}

async function untickAndAllow(world: World, dice: Dice): Promise<void> {
  const ticked = parts().filter(({ checked }) => checked);
  const box = need(ticked.length > 1 && dice.pick(ticked));
  const [count, onDisk] = [parts().length, [...world.read()].flat().join('\n')];
  const rejected = proposedBy(box).filter((text) => AGENT_MARKER.test(text) && !onDisk.includes(text));
  world.log(`${ui.labelOf(box)} of ${notesIn(fileLabelOf(box))[0]}`);
  world.oracle.labels.excuse(fileLabelOf(box));
  await world.click(box);
  if (dice.chance(0.3)) {
    await showHistory(world);
    await world.click(ui.button('Back to the chat'));
    if (parts().length === count && parts().every(({ checked }) => checked))
      throw new Broken('approved', 'an unticked change is ticked again', rejected.join());
  }
  if (ui.buttons('Allow once').length === 0) return;
  world.oracle.approvals.reject(rejected);
  await CHAT_ACTIONS.allow[1](world, dice);
}

export const REVIEW_ACTIONS = actions({
  'untick a change or a move, and allow': [60, untickAndAllow],
  'untick a change and tick it again': [
    10,
    async (world, dice) => {
      const box = dice.pick(parts().filter(({ checked }) => checked));
      world.log(ui.labelOf(box));
      await world.click(box);
      await world.click(box);
    },
  ],
});
