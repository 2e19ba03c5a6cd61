/** What happens to the app, the disk, the API and commands, whatever the user is looking at. */
import { heldCommands, releaseCommands } from '../commands';
import { need } from '../dice';
import { Killed } from '../lifetime';
import { dialog } from '../pane';
import { actions } from './action';

export const MACHINE_ACTIONS = actions({
  'the reply goes on': [20, (world, dice) => dice.pick([...world.model.paused]).release()],
  'the command goes on': [14, () => need(heldCommands() > 0) && releaseCommands()],
  wait: [2, (world) => need(world.isOpen) && world.settle(2500)],
  start: [25, (world) => need(!world.isOpen) && world.start()],
  quit: [
    1.2,
    async (world) => {
      const { lifetime } = world;
      await world.saveEditors();
      lifetime.end();
      throw new Killed();
    },
  ],
  'reload the plugin': [
    0.5,
    async (world) => {
      const { plugins, commands } = world.app;
      need(!dialog());
      await world.finish(() => plugins.disable());
      await world.settle();
      await world.oracle.onUnloaded();
      await world.finish(() => plugins.reload().then(() => commands.run('consilience:open-chat')));
    },
  ],
  kill: [
    1.5,
    (world, dice) => {
      world.lifetime.changesLeft = 1 + dice.below(dice.pick([8, 40]));
      world.log(`at the change to the disk that is ${world.lifetime.changesLeft} from now`);
    },
  ],
  'the disk fills up': [
    0.8,
    async (world, dice) => {
      // A palette command edits through Obsidian, whose own save would empty the note.
      need(world.full.length === 0 && !world.oracle.approvals.awaits('palette'));
      await world.saveEditors();
      world.full = dice.pick([[world.root], [world.dataDir], [world.root, world.dataDir]]);
      world.log(world.full.map((folder) => (folder === world.root ? 'of the vault' : 'of the device')).join(', '));
    },
  ],
  'the disk has room': [
    4,
    (world) => {
      need(world.full.length > 0);
      world.full = [];
    },
  ],
});
