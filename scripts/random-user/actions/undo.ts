/** Undo and redo, and the dialog that they may open. */
import { Menu } from '../../preview/obsidian/menu';
import { type Dice, need } from '../dice';
import { noteAt, notesIn } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';
import { keepingPlan, openRewindMenu } from './chat';

const MAX_QUESTIONS = 20;

/** The user has picked this note among those that may hold anyone's changes. */
function letGo(world: World, note: string): void {
  for (const [path, text] of world.read()) if (path.includes(note)) world.oracle.words.allowReplacing(text);
}

function clickOnChangeCard(world: World, dice: Dice, label: RegExp): void {
  const card = dice.pick(ui.changeCards().filter((each) => ui.buttons(label, each).length > 0));
  const control = dice.pick(ui.buttons(label, card));
  const named = notesIn(ui.labelOf(control)).join() || ui.textOf(card);
  world.log(`${ui.labelOf(control)}: ${named}`);
  world.oracle.approvals.expect(named);
  if (control.closest('.is-uncertain')) letGo(world, named);
  ui.click(control);
}

/** Ticks some of the files that may be anyone's, and gives the others. */
async function tickSome(world: World, dice: Dice, dialog: HTMLElement): Promise<string[]> {
  const unticked: string[] = [];
  for (const box of ui.checkboxes(dialog)) {
    const [note] = notesIn(ui.labelOf(box));
    if (!note) continue;
    if (dice.chance(0.5)) {
      unticked.push(...notesIn(ui.labelOf(box)));
      continue;
    }
    world.log(`ticks ${ui.labelOf(box)}`);
    letGo(world, note);
    if (!box.checked) await world.click(box);
  }
  return unticked;
}

/** The versions of a private note are not shown, and the choice is for the whole file. */
function textAtStake(world: World, group: HTMLElement): string {
  const [shown, [note]] = [ui.textOf(group), notesIn(ui.labelOf(group))];
  if (!shown.includes('At least one version is private')) return shown;
  return [...world.read()].filter(([path]) => noteAt(path) === note).join();
}

/** An answer can bring up further questions. */
async function chooseVersions(world: World, dice: Dice, dialog: HTMLElement): Promise<void> {
  const isOpen = (group: HTMLElement): boolean =>
    !ui.labelOf(group).startsWith('For all') && !ui.all<HTMLInputElement>('input', group).some((one) => one.checked);
  for (let asked = 0; asked < MAX_QUESTIONS; asked++) {
    const group = ui.all('[role=radiogroup]', dialog).find(isOpen);
    if (!group) return;
    const choice = dice.pick(ui.all('input', group));
    world.log(`${ui.labelOf(choice)}: ${ui.textOf(group)}`);
    world.oracle.labels.onChoice(ui.labelOf(group));
    if (ui.labelOf(choice) === 'Use the restored version') {
      world.oracle.words.allowReplacing(textAtStake(world, group));
      world.oracle.labels.onRestoredVersion(ui.textOf(group), world.read());
    }
    await world.click(choice);
  }
}

async function confirm(world: World, dice: Dice): Promise<void> {
  const dialog = need(ui.dialog());
  const unticked = await tickSome(world, dice, dialog);
  await chooseVersions(world, dice, dialog);
  world.log(ui.textOf(dialog));
  const listed = notesIn(ui.textOf(dialog));
  // A file can be listed twice: for what is surely the AI's, and for what may be anyone's.
  for (const note of unticked) listed.splice(listed.indexOf(note), 1);
  world.oracle.approvals.expect(listed.join());
  const last = need(ui.all('button', dialog).at(-1));
  await keepingPlan(world, () => world.click(ui.isEnabled(last) ? last : ui.button('Cancel', dialog)));
}

async function revertFromNote(world: World, dice: Dice): Promise<void> {
  const path = world.pickNote(dice);
  const menu = new Menu();
  world.app.workspace.trigger('file-menu', menu, need(world.app.vault.getFileByPath(path)));
  await world.click(ui.button('Show AI changes to this note', menu.dom));
  const dialog = need(ui.dialog());
  world.log(`${path}: ${ui.textOf(dialog)}`);
  const controls = ui.buttons(/^(Revert|Reapply)$/, dialog);
  if (controls.length > 0) {
    world.oracle.approvals.expect(path);
    await world.click(dice.pick(controls));
  }
  ui.click(ui.button('Close', dialog));
}

export const UNDO_ACTIONS = actions({
  "go through a note's changes": [5, revertFromNote],
  undo: [22, (world, dice) => clickOnChangeCard(world, dice, /^(Undo|Revert .*)$/)],
  redo: [12, (world, dice) => clickOnChangeCard(world, dice, /^(Redo|Reapply .*)$/)],
  'undo to a message': [
    6,
    async (world, dice) => {
      need(ui.changeCards()[0]);
      await openRewindMenu(world, dice);
      const menu = need(ui.all('[role=menu]', document).at(-1));
      const items = ui.buttons(/^Undo AI changes/, menu);
      if (items.length > 0) ui.click(dice.pick(items));
      else ui.press(menu, 'Escape');
    },
  ],
  'undo what a rewind left': [6, (world) => world.click(ui.button('Review…'))],
});

export const DIALOG_ACTIONS = actions({
  confirm: [40, confirm],
  cancel: [3, (world) => world.click(ui.button('Cancel', need(ui.dialog())))],
});
