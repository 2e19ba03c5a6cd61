/** Moving a chat between connections, which the oracle counts as different parties. */
import { ADDED_MODEL, LOCAL_MODELS } from '../connections';
import * as ui from '../pane';
import { actions } from './action';

export const MODEL_ACTIONS = actions({
  'choose a model': [
    3,
    async (world, dice) => {
      await world.click(ui.button(/^Model: /));
      const added = ui.buttons(ADDED_MODEL, document).map(ui.labelOf);
      const model = dice.pick(['Claude Opus 5.6', 'Claude Opus 5.6', ...LOCAL_MODELS, ...added, ...added]);
      if (model === ADDED_MODEL) world.oracle.servers.unchosen.clear();
      world.log(model);
      ui.click(ui.menuItem(model));
    },
  ],
  'choose an effort': [
    0.5,
    async (world, dice) => {
      await world.click(ui.button(/^Effort: /));
      ui.click(dice.pick(ui.all('[role=menuitem]', document)));
    },
  ],
});
