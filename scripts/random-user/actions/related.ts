/** What the user does in the view of related notes. */
import { need } from '../dice';
import * as ui from '../pane';
import { actions } from './action';

const VIEW = 'consilience-related';

const view = (): HTMLElement => need(ui.all(`.workspace-leaf-content[data-type="${VIEW}"]`, document)[0]);

export const RELATED_ACTIONS = actions({
  'show related notes': [
    3,
    async (world) => {
      need(world.editors()[0]);
      const { commands, workspace } = world.app;
      commands.executeCommandById('consilience:show-related-notes');
      await world.settle();
      // Under jsdom nothing has a layout, so the view would take itself for hidden.
      for (const content of ui.all('.view-content', view())) content.isShown = () => true;
      workspace.trigger('layout-change');
    },
  ],
  'insert a link to a related note': [
    30,
    async (world, dice) => {
      need(world.full.length === 0);
      const control = dice.pick(ui.buttons(/^Insert a link to /, view()));
      const { workspace, vault, fileManager } = world.app;
      const source = need(workspace.getActiveFile());
      const target = need(vault.getFileByPath(ui.all('[title]', control.closest('li'))[0]?.title ?? ''));
      world.log(`${source.path}: ${ui.labelOf(control)}`);
      world.oracle.approvals.expect(source.path);
      world.oracle.values.add(fileManager.generateMarkdownLink(target, source.path));
      ui.click(control);
      await world.saveEditors();
    },
  ],
  'close related notes': [
    2,
    (world) => {
      view();
      world.app.workspace.detachLeavesOfType(VIEW);
    },
  ],
});
