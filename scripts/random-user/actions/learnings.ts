/** What the user does with a figure that is not in its source, and with learnings. */
import { localDate } from '../../../src/vault/note-filter';
import { need } from '../dice';
import { COMMON_WORD } from '../notes';
import * as ui from '../pane';
import { actions } from './action';

const VIEW = 'consilience-learnings';
const FOLDER = 'Consilience/Learnings';

const view = (): HTMLElement => need(ui.all('.csl-learnings', document)[0]);

export const LEARNING_ACTIONS = actions({
  'ask about a figure': [
    30,
    async (world, dice) => {
      const mark = dice.pick(ui.all('.csl-unsourced', ui.pane()));
      world.log(`clicks ${ui.labelOf(mark)}`);
      if (!ui.isRunning()) world.oracle.approvals.onTurn(world.chat);
      await world.click(mark);
    },
  ],
  'write or correct a learning': [
    3,
    async (world, dice) => {
      need(world.full.length === 0);
      const { vault } = world.app;
      const text = `The ${COMMON_WORD} is ${dice.pick(['early', 'late', 'poor'])}.\n`;
      world.log(`writes the learning: ${text.trim()}`);
      world.oracle.values.add(text);
      const file = vault.getFileByPath(`${FOLDER}/Season.md`);
      if (!vault.getFolderByPath(FOLDER)) await vault.adapter.mkdir(FOLDER);
      await (file ? vault.modify(file, text) : vault.adapter.write(`${FOLDER}/Season.md`, text));
    },
  ],
  'show learnings': [
    10,
    (world) => {
      need(world.app.vault.getFolderByPath(FOLDER) && ui.all('.csl-learnings', document).length === 0);
      world.app.commands.executeCommandById('consilience:show-learnings');
    },
  ],
  'confirm, delete or restore a learning': [
    20,
    async (world, dice) => {
      const control = dice.pick(ui.all('.csl-learning .csl-buttons > button', view()));
      world.log(`in the learnings: ${ui.labelOf(control)}`);
      world.oracle.values.add(`confirmed: ${localDate(Date.now())}`);
      await world.click(control);
    },
  ],
  'close learnings': [
    4,
    (world) => {
      view();
      world.app.workspace.detachLeavesOfType(VIEW);
    },
  ],
});
