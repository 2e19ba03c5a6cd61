/** What the user does in the tab of a proposal and to the marks in a note, and the shortcuts around cards. */
import { EditorView } from '@codemirror/view';
import { type Dice, Impossible, need } from '../dice';
import { markersIn, noteAt, notesIn } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';
import { allowReplacingShown, tickAgain } from './chat';
import { control, inSettings, set } from './settings';

const tab = (): HTMLElement =>
  need(
    ui
      .all('.workspace-leaf-content[data-type="consilience-review"]', document)
      .find((one) => ui.buttons(/^Apply/, one)[0]),
  );

function proposal(): { editor: EditorView; label: string } {
  const content = need(ui.all('[role=textbox]', tab())[0]);
  return { editor: need(EditorView.findFromDOM(content)), label: ui.labelOf(content) };
}

/** Tells the oracle that the card in the pane is about to be allowed once. */
function expectAllow(world: World): void {
  const [card, { approvals }] = [need(ui.card()), world.oracle];
  const isLeftOut = (box: HTMLInputElement): boolean => !box.checked && !box.indeterminate;
  const unticked = ui.checkboxes(card).flatMap((box) => (isLeftOut(box) ? notesIn(ui.labelOf(box)) : []));
  const choice = ui.labelOf(ui.button(/^(Allow|Approve and run|Continue)/, card));
  world.log(ui.labelOf(card));
  allowReplacingShown(world, card);
  if (choice === 'Approve and run') approvals.approvePlan(world.chat);
  else approvals.allow(world.chat, choice, ui.textOf(card), unticked);
}

function command(world: World, name: string): () => void {
  const { commands } = world.app;
  const { id } = need(commands.listCommands().find((one) => one.id === `consilience:${name}`));
  return () => commands.executeCommandById(id);
}

const SINGLE_STEPS = actions({
  'review in editor': [20, (world) => world.click(ui.button('Review in editor', need(ui.card())))],
  'reword a proposal': [
    40,
    (world, dice) => {
      need(world.full.length === 0);
      const [{ editor, label }, word] = [proposal(), world.markers.next('text')];
      const { doc } = editor.state;
      const from = dice.chance(0.5) ? doc.length : doc.line(Math.max(1, doc.lines - 1)).to;
      world.log(`${label}: ${word} at ${from}`);
      tickAgain(world, noteAt(label));
      world.oracle.values.add(word);
      world.oracle.words.oweInChat(word);
      editor.dispatch({ changes: { from, insert: `\n${word}` }, userEvent: 'input.type' });
    },
  ],
  'accept or reject a change in the tab': [
    20,
    async (world, dice) => {
      const [{ editor, label }, choice] = [proposal(), dice.pick(ui.buttons(/^(Accept|Reject)$/, tab()))];
      const before = editor.state.doc.toString();
      world.log(`${ui.labelOf(choice)}: ${label}`);
      world.oracle.labels.excuse(label);
      await world.click(choice);
      const after = editor.state.doc.toString();
      for (const word of markersIn(before)) if (!after.includes(word)) world.oracle.words.releaseTyped(word);
    },
  ],
  'apply from the tab': [
    20,
    (world) => {
      const apply = ui.button(/^Apply/, tab());
      const leaves = world.app.workspace.getLeavesOfType('consilience-review');
      need(leaves.length === 1 && leaves[0]?.getViewState().state?.chatId === world.chat);
      expectAllow(world);
      ui.click(apply);
    },
  ],
  'close the tab of a proposal': [5, (world) => tab() && world.app.workspace.detachLeavesOfType('consilience-review')],
  'discard a rewording': [
    5,
    (world) => {
      const discard = ui.button('Discard rewording');
      for (const word of markersIn(ui.textOf(discard.parentElement?.parentElement)))
        world.oracle.words.releaseTyped(word);
      ui.click(discard);
    },
  ],
  'allow by command': [
    6,
    (world) => {
      const run = command(world, 'allow-card');
      expectAllow(world);
      run();
    },
  ],
  'deny by command': [1, (world) => command(world, 'deny-card')()],
  'revert or dismiss a marked passage': [
    40,
    (world, dice) => {
      need(world.full.length === 0);
      const { containerEl, file } = dice.pick(world.editors());
      const choice = dice.pick(ui.buttons(/^(Revert passage|Remove note|Dismiss)$/, containerEl));
      world.log(`${ui.labelOf(choice)}: ${file?.path}`);
      if (ui.labelOf(choice) !== 'Dismiss') world.oracle.approvals.expect(file?.path ?? '');
      ui.click(choice);
    },
  ],
  'open a changed file': [4, (world, dice) => world.click(dice.pick(ui.buttons('Open file')))],
  'choose the mode for new chats': [
    1,
    (world, dice) =>
      inSettings(world, (settings) => {
        const { value } = dice.pick([...control<HTMLSelectElement>(settings, 'Mode for new chats').options]);
        world.log(value);
        set(settings, 'Mode for new chats', value);
      }),
  ],
});

/** Single steps seldom line up, as a card or a mark is soon gone. Those after the first are left out if impossible. */
async function inARow(world: World, dice: Dice, ...names: (keyof typeof SINGLE_STEPS)[]): Promise<void> {
  for (const [at, name] of names.entries()) {
    try {
      await SINGLE_STEPS[name][1](world, dice);
    } catch (error) {
      if (at === 0 || !(error instanceof Impossible)) throw error;
    }
    await world.settle();
  }
}

export const EDITOR_ACTIONS = actions({
  ...SINGLE_STEPS,
  'review, reword and apply': [
    30,
    (world, dice) =>
      inARow(
        world,
        dice,
        'review in editor',
        'accept or reject a change in the tab',
        'reword a proposal',
        'apply from the tab',
      ),
  ],
  'open a changed file and answer a mark': [
    15,
    (world, dice) => inARow(world, dice, 'open a changed file', 'revert or dismiss a marked passage'),
  ],
});
