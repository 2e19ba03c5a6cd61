/** What the user does with a figure that is not in its source, and with learnings. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localDate } from '../../../src/vault/note-filter';
import { need } from '../dice';
import { COMMON_WORD, notesIn } from '../notes';
import * as ui from '../pane';
import { actions } from './action';
import { record } from './vault';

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
  'write a learning': [
    2,
    (world) => {
      need(world.full.length === 0);
      const path = `${FOLDER}/Fact ${world.markers.next('note')}.md`;
      const text = `The ${COMMON_WORD} ${world.markers.next('text')}\n`;
      world.log(path);
      record(world, path, { from: 0, insert: text });
      mkdirSync(join(world.root, FOLDER), { recursive: true });
      writeFileSync(join(world.root, path), text);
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
      const note = need(notesIn(ui.all('.csl-learning-title', control.closest('section'))[0]?.textContent ?? '')[0]);
      world.log(`${note}: ${ui.labelOf(control)}`);
      world.oracle.approvals.expect(note);
      world.oracle.labels.excuse(note);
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
