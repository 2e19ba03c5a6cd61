/** Undo and redo, and the dialog that they may open. */
import { type Dice, need } from '../dice';
import { notesIn } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import type { Actions } from './action';
import { keepingPlan, openRewindMenu } from './chat';

function clickOnChangeCard(world: World, dice: Dice, label: RegExp): void {
  const control = dice.pick(ui.turns().flatMap((turn) => ui.buttons(label, ui.changeCard(turn) ?? null)));
  const named = notesIn(ui.labelOf(control)).join() || ui.textOf(ui.changeCard(need(control.closest('article'))));
  world.log(`${ui.labelOf(control)}: ${named}`);
  world.oracle.approvals.expect(named);
  ui.click(control);
}

/** The part of the dialog that is about the same file as `control`. */
function partAbout(control: HTMLElement): string {
  let part: HTMLElement | null = control;
  while (part && notesIn(ui.textOf(part)).length === 0) part = part.parentElement;
  return ui.textOf(part);
}

async function confirm(world: World, dice: Dice): Promise<void> {
  const [dialog, { approvals, labels, words }] = [need(ui.dialog()), world.oracle];
  for (const group of ui.all('[role=radiogroup]', dialog).filter((each) => !/^For all/.test(ui.labelOf(each)))) {
    const choice = dice.pick(ui.all('input', group));
    world.log(`${ui.labelOf(choice)}: ${ui.textOf(group)}`);
    labels.excuse(partAbout(group));
    if (!ui.labelOf(choice).startsWith('Keep')) words.allowReplacing(ui.textOf(group));
    await world.click(choice);
  }
  const unticked: string[] = [];
  for (const box of ui.checkboxes(dialog)) {
    const notes = notesIn(ui.labelOf(box));
    if (notes.length === 0) continue;
    labels.excuse(notes.join());
    if (dice.chance(0.5)) {
      unticked.push(...notes);
      continue;
    }
    world.log(`ticks ${ui.labelOf(box)}`);
    for (const [path, text] of world.read()) if (notes.some((note) => path.includes(note))) words.allowReplacing(text);
    if (!box.checked) await world.click(box);
  }
  world.log(ui.textOf(dialog));
  const listed = notesIn(ui.textOf(dialog));
  // A file can be listed twice: for what is surely the AI's, and for what may be anyone's.
  for (const note of unticked) listed.splice(listed.indexOf(note), 1);
  approvals.expect(listed.join());
  const last = need(ui.all('button', dialog).at(-1));
  await keepingPlan(world, () => world.click(ui.isEnabled(last) ? last : ui.button('Cancel', dialog)));
}

export const UNDO_ACTIONS: Actions = {
  undo: [22, (world, dice) => clickOnChangeCard(world, dice, /^(Undo|Revert .*)$/)],
  redo: [12, (world, dice) => clickOnChangeCard(world, dice, /^(Redo|Reapply .*)$/)],
  'undo to a message': [
    6,
    async (world, dice) => {
      need(ui.turns().some(ui.changeCard));
      await openRewindMenu(world, dice);
      const menu = need(ui.all('[role=menu]', document).at(-1));
      const items = ui.buttons(/^Undo AI changes/, menu);
      if (items.length > 0) ui.click(dice.pick(items));
      else ui.press(menu, 'Escape');
    },
  ],
  'undo what a rewind left': [6, (world) => world.click(ui.button('Review…'))],
};

export const DIALOG_ACTIONS: Actions = {
  confirm: [40, confirm],
  cancel: [3, (world) => world.click(ui.button('Cancel', need(ui.dialog())))],
};
