/** What the user says about which notes are private, and about files that a command planted. */
import { need } from '../dice';
import { noteAt, notesIn } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';

const NOT_PRIVATE = / is not private$/;

const heldBack = (): string[] => ui.buttons(NOT_PRIVATE).map((each) => ui.labelOf(each).replace(NOT_PRIVATE, ''));

const isPrivate = ({ oracle: { privacy } }: World, path: string): boolean =>
  privacy.isPrivate(noteAt(path)) || privacy.isPrivateFolder(path);

const notesUnder = (world: World, top: string): string[] =>
  notesIn(world.paths((path) => `${path}/`.startsWith(`${top}/`)).join());

export function inSettings(world: World, act: (settings: HTMLElement) => void): Promise<void> {
  need(world.full.length === 0);
  const { setting } = world.app;
  return world.finish(async () => {
    setting.open();
    await sleep(1);
    try {
      act(need(ui.dialog()));
    } finally {
      setting.close();
    }
    await sleep(1);
  });
}

export const TRUST_ACTIONS = actions({
  'make a folder private': [
    0.7,
    (world, dice) => {
      const folder = dice.pick(world.folders());
      return inSettings(world, (settings) => {
        const fields = ui.all<HTMLTextAreaElement>('textarea', settings);
        const field = need(fields.find((each) => ui.labelOf(each) === 'Private folders'));
        world.log(folder);
        ui.fill(field, `${field.value}\n${folder}`);
        field.dispatchEvent(new Event('change'));
        world.oracle.privacy.addFolder(folder);
      });
    },
  ],
  'release a note that stayed private': [
    5,
    (world, dice) => {
      need(world.paths().some((path) => world.oracle.privacy.hasLeftPrivateFolder(path)));
      return inSettings(world, (settings) => {
        const control = dice.pick(ui.buttons(/^Stop keeping /, settings));
        world.log(ui.labelOf(control));
        world.oracle.privacy.release(notesUnder(world, ui.textOf(control)));
        ui.click(control);
      });
    },
  ],
  'say whether a note is private': [
    10,
    (world, dice) => {
      const path = dice.pick(heldBack());
      world.log(`${path}: ${isPrivate(world, path)}`);
      ui.click(ui.button(isPrivate(world, path) ? `Keep ${path} private` : `${path} is not private`));
    },
  ],
  'answer for all that is held back': [
    5,
    (world) => {
      const isAnyPrivate = heldBack().some((path) => isPrivate(world, path));
      const answer = ui.button(isAnyPrivate ? 'All are private' : /^(None is private|It was deleted)$/);
      world.log(`${ui.labelOf(answer)}: ${heldBack().join()}`);
      ui.click(answer);
    },
  ],
  'review planted files': [
    6,
    async (world, dice) => {
      await world.click(ui.button('Review'));
      const choices = ui.buttons(/^(Accept|Accept all|Move to trash|Not now)$/, ui.dialog() ?? null);
      if (choices.length === 0) return;
      const choice = dice.pick(choices);
      const shown = ui.textOf(choice.closest('section') ?? ui.dialog());
      world.log(`${ui.labelOf(choice)}: ${shown}`);
      if (ui.labelOf(choice).startsWith('Accept')) world.oracle.planted.accept(shown);
      await world.click(choice);
      for (const close of ui.buttons('Not now', ui.dialog() ?? null)) ui.click(close);
    },
  ],
});
