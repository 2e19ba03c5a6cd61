/** What the user does with the result of a query. */
import { need } from '../dice';
import { markersIn } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import { actions } from './action';

export const QUERY_ACTIONS = actions({
  'tick a task': [
    30,
    async (world, dice) => {
      const box = dice.pick(ui.all('.csl-task-box', ui.pane()).filter(ui.isEnabled));
      const word = need(markersIn(ui.labelOf(box))[0]);
      world.log(`clicks the box of ${word}`);
      for (const [path, text] of world.read()) if (text.includes(word)) world.oracle.approvals.expect(path);
      world.oracle.approvals.reconsider(word);
      await world.click(box);
    },
  ],
  'save a base': [
    5,
    async (world, dice) => {
      const control = dice.pick(ui.buttons('Save as a base'));
      need(world.full.length === 0 && world.lifetime.changesLeft === Infinity);
      const before = world.onDisk();
      world.log('saves a result as a base');
      await world.click(control);
      await world.settle(500);
      const [path, text] = [...world.onDisk()].find(([each]) => each.endsWith('.base') && !before.has(each)) ?? [];
      if (!path || !text?.includes('views:')) throw new Broken('sound', 'a base was not saved', String(text));
      // The oracles know only what people and calls write, and the plugin wrote this.
      const { vault } = world.app;
      await world.finish(() => vault.delete(need(vault.getFileByPath(path))));
    },
  ],
});
