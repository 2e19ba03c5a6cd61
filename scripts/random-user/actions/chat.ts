/** What the user does in the pane. */
import { Menu } from '../../preview/obsidian/menu';
import { type Dice, need } from '../dice';
import { COMMON_WORD, markersIn, noteAt, notesIn } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import type { Page } from '../site';
import type { World } from '../world';
import { actions } from './action';

const MODES = ['Ask', 'Auto-edit', 'Auto-edit', 'Plan', 'Full access', 'Full access'];
const REWIND_MENU = 'Edit or rewind from this message';

const messagesIn = (text: string): string[] => markersIn(text).filter((word) => word.startsWith('zqm'));

async function type(world: World): Promise<HTMLTextAreaElement> {
  const [box, word] = [need(ui.composer()), world.markers.next('message')];
  world.log(`the user types ${word}`);
  // The app may have ended before a name typed after an @ was picked, which leaves it the user's own text.
  world.oracle.privacy.disclose(box.value.match(/@\w+/g)?.join() ?? '');
  // A learning is recalled only for a message that shares a word with it.
  ui.fill(box, `${box.value} ${COMMON_WORD} ${word}`);
  world.oracle.words.oweInChat(word);
  await world.settle(20);
  return box;
}

/** The newest message in `text` is about to be answered in this chat. */
function expectTurn(world: World, dice: Dice, text: string, page?: Page): void {
  if (!ui.isRunning()) world.oracle.approvals.onTurn(world.chat);
  world.model.expect(messagesIn(text).at(-1) ?? '', world.chat, dice, page);
}

async function send(world: World, dice: Dice, page?: Page): Promise<void> {
  const box = await type(world);
  world.log(`with the pills ${JSON.stringify(ui.buttons(/^Remove /).map(ui.labelOf))}`);
  expectTurn(world, dice, box.value, page);
  ui.press(box, 'Enter');
}

export async function openRewindMenu(world: World, dice: Dice): Promise<HTMLElement> {
  const turn = dice.pick(ui.turns());
  world.log(`at ${messagesIn(ui.textOf(turn))[0]}`);
  await world.click(ui.button(REWIND_MENU, turn));
  return turn;
}

/** A fork of a chat in Plan mode is in Plan mode. */
export async function keepingPlan(world: World, fork: () => Promise<void>): Promise<void> {
  const { approvals } = world.oracle;
  const mode = approvals.modeOf(world.chat);
  await fork();
  if (mode === 'Plan') approvals.setMode(world.chat, mode);
}

export async function showHistory(world: World): Promise<void> {
  if (ui.composer()) await world.click(ui.button('Chat history'));
}

/** What the user has done to the waiting card of each chat. They answer it without looking again. */
const cardsLeft = new WeakMap<World, Map<string, { card: string; unticked: string[] }>>();

function untickedOn(world: World, card: HTMLElement): string[] {
  const cards = cardsLeft.get(world) ?? new Map<string, { card: string; unticked: string[] }>();
  const identity = `${world.model.lastCallIn(world.chat)} ${ui.checkboxes(card).flatMap((box) => notesIn(ui.labelOf(box)))}`;
  if (cards.get(world.chat)?.card !== identity) cards.set(world.chat, { card: identity, unticked: [] });
  cardsLeft.set(world, cards);
  return cards.get(world.chat)?.unticked ?? [];
}

/** Typing in a proposal's tab ticks its file again, though without the model's changes. */
export function tickAgain(world: World, note: string): void {
  const left = cardsLeft.get(world)?.get(world.chat);
  if (!left?.unticked.includes(note)) return;
  left.unticked = left.unticked.filter((each) => each !== note);
  world.oracle.labels.excuse(note);
}

/** A card that comes back over lines that the user edited shows those that allowing it replaces. */
export function allowReplacingShown(world: World, card: HTMLElement): void {
  if (!ui.textOf(card).includes('edited while the card was open')) return;
  for (const line of ui.all('del', card)) world.oracle.words.allowReplacing(ui.textOf(line));
}

export const CHAT_ACTIONS = actions({
  send: [20, (world, dice) => need(!ui.isRunning()) && send(world, dice)],
  queue: [5, (world, dice) => need(ui.isRunning()) && send(world, dice)],
  clip: [
    3,
    async (world, dice) => {
      const box = need(!ui.isRunning() && ui.composer()?.value === '' && ui.composer());
      const page = await world.site.publish(world.markers);
      world.oracle.onPage(page);
      ui.fill(box, `${world.language === 'ja' ? '/クリップ' : '/clip'} ${page.url}`);
      await send(world, dice, page);
    },
  ],
  'type a draft': [2, type],
  'take back a queued message': [2, (world) => world.click(ui.button('Take this message back'))],
  stop: [2, (world) => world.click(ui.button('Stop'))],
  retry: [
    5,
    (world, dice) => {
      const retry = ui.button('Retry');
      expectTurn(world, dice, ui.textOf(ui.turns().at(-1)));
      ui.click(retry);
    },
  ],
  'choose a mode': [
    3,
    async (world, dice) => {
      await world.click(need(ui.badge()));
      const mode = dice.pick(MODES);
      world.log(mode);
      world.oracle.approvals.setMode(world.chat, mode);
      ui.click(ui.menuItem(mode));
    },
  ],
  attach: [
    2,
    (world, dice) => {
      const path = dice.chance(0.8) ? world.pickNote(dice) : dice.pick(world.folders());
      const menu = new Menu();
      world.app.workspace.trigger('file-menu', menu, need(world.app.vault.getAbstractFileByPath(path)));
      world.log(path);
      ui.click(ui.button('Ask Consilience', menu.dom));
    },
  ],
  'pick a note with @': [
    2,
    async (world, dice) => {
      const [box, path] = [need(ui.composer()), world.pickNote(dice)];
      const { value } = box;
      world.log(path);
      ui.fill(box, `${value} @${noteAt(path)}`);
      await world.settle();
      const [option] = ui.all('[role=option]', ui.pane());
      if (option) ui.click(option);
      else ui.fill(box, value);
    },
  ],
  'remove a pill': [
    1.5,
    async (world, dice) => {
      const pill = dice.pick(ui.buttons(/^Remove /));
      const label = ui.labelOf(pill);
      const count = ui.buttons(label).length;
      world.log(label);
      await world.click(pill);
      if (dice.chance(0.5)) return;
      await showHistory(world);
      await world.click(ui.button('Back to the chat'));
      if (ui.buttons(label).length >= count) throw new Broken('approved', 'a pill that was removed is back', label);
    },
  ],
  'untick a file': [
    20,
    (world, dice) => {
      const card = need(ui.card());
      const boxes = ui.checkboxes(card).filter((each) => each.checked && notesIn(ui.labelOf(each)).length > 0);
      // Without its last file a card can only be denied.
      const box = need((boxes.length > 1 || dice.chance(0.1)) && dice.pick(boxes));
      world.log(ui.labelOf(box));
      untickedOn(world, card).push(...notesIn(ui.labelOf(box)));
      ui.click(box);
    },
  ],
  allow: [
    45,
    (world, dice) => {
      const [card, { approvals }] = [need(ui.card()), world.oracle];
      const choices = ui.buttons(/^(Allow|Always allow|Approve and|Continue)/, card);
      const choice = dice.weighted(choices, (each) => (each === choices[0] ? 3 : 1));
      const label = ui.labelOf(choice);
      world.log(`${label}: ${ui.labelOf(card)}`);
      allowReplacingShown(world, card);
      if (label === 'Approve and auto-edit') approvals.setMode(world.chat, 'Auto-edit');
      else if (label === 'Approve and run') approvals.approvePlan(world.chat);
      else approvals.allow(world.chat, label, ui.textOf(card), untickedOn(world, card));
      ui.click(choice);
    },
  ],
  'write a note on a card': [
    9,
    async (world) => {
      for (const add of ui.buttons('Add a note', need(ui.card()))) await world.click(add);
      const [field, word] = [need(ui.cardNote()), world.markers.next('message')];
      world.log(word);
      ui.fill(field, `${field.value} ${word}`);
      world.oracle.words.oweInChat(word);
    },
  ],
  deny: [3, (world) => world.click(ui.button(ui.REFUSALS, need(ui.card())))],
  rewind: [
    2,
    async (world, dice) => {
      await world.openChips();
      const turn = await openRewindMenu(world, dice);
      const cut = ui.turns().slice(ui.turns().indexOf(turn));
      const message = ui.textOf(ui.button(REWIND_MENU, turn).parentElement);
      // The message itself returns to the composer.
      const dropped = messagesIn(cut.map(ui.textOf).join()).filter((word) => !message.includes(word));
      world.oracle.words.release(dropped.join());
      ui.click(ui.menuItem('Rewind replies to here'));
    },
  ],
  fork: [
    2,
    async (world, dice) => {
      await openRewindMenu(world, dice);
      await keepingPlan(world, () => world.click(ui.menuItem('Edit and resend this message')));
    },
  ],
  'new chat': [1.5, (world) => world.click(ui.button('New chat'))],
  'show the history': [2, (world) => world.click(ui.button('Chat history'))],
  'back to the chat': [30, (world) => world.click(ui.button('Back to the chat'))],
  'switch chat': [
    2,
    async (world, dice) => {
      need(ui.pane());
      await showHistory(world);
      const rows = ui.historyRows();
      const row = rows.length > 0 ? dice.pick(rows) : ui.button('Back to the chat');
      world.log(ui.labelOf(row));
      ui.click(row);
    },
  ],
});
