/** What the user says about which notes are private, and about files that a command planted. */
import { need } from '../dice';
import { noteAt, notesIn } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';
import { control, inSettings, set } from './settings';

const NOT_PRIVATE = / is not private$/;

const heldBack = (): string[] => ui.buttons(NOT_PRIVATE).map((each) => ui.labelOf(each).replace(NOT_PRIVATE, ''));

const isPrivate = ({ oracle: { privacy } }: World, path: string): boolean =>
  privacy.isPrivate(noteAt(path)) || privacy.isPrivateFolder(path);

const notesUnder = (world: World, top: string): string[] =>
  notesIn(world.paths((path) => `${path}/`.startsWith(`${top}/`)).join());

export const TRUST_ACTIONS = actions({
  'make a folder private': [
    0.7,
    (world, dice) => {
      const folder = dice.pick(world.folders());
      return inSettings(world, (settings) => {
        world.log(folder);
        set(settings, 'Private folders', `${control(settings, 'Private folders').value}\n${folder}`);
        world.oracle.privacy.addFolder(folder);
      });
    },
  ],
  'release a note that stayed private': [
    5,
    (world, dice) => {
      need(world.paths().some((path) => world.oracle.privacy.hasLeftPrivateFolder(path)));
      return inSettings(world, (settings) => {
        const release = dice.pick(ui.buttons(/^Stop keeping /, settings));
        world.log(ui.labelOf(release));
        world.oracle.privacy.release(notesUnder(world, ui.textOf(release)));
        ui.click(release);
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
