/** A plugin that uses each part of the host once, and hands the API to the test as `window.probe`. */
import { EditorView } from '@codemirror/view';
import * as obsidian from 'obsidian';
import source from 'worker:./probe-worker';
import { startWorker } from '../../src/platform/worker';
import { createSystem } from '../../src/plugin/node/system';

const { ItemView, Plugin } = obsidian;

class ProbeView extends ItemView {
  getViewType() {
    return 'probe';
  }

  getDisplayText() {
    return 'Probe';
  }

  async onOpen() {
    this.contentEl.createEl('textarea', { attr: { 'aria-label': 'Message' } });
    this.contentEl.onWindowMigrated((win) => this.contentEl.setAttr('data-migrated', win !== window));
    const link = this.contentEl.createEl('p').createEl('a', { text: 'The decision' });
    link.onmouseover = (event) => {
      const linktext = 'Packaging decision#Why';
      this.app.workspace.trigger('hover-link', { event, source: 'probe', hoverParent: this, targetEl: link, linktext });
    };
  }
}

export default class Probe extends Plugin {
  onload() {
    const { workspace } = this.app;
    Object.assign(window, { probe: { obsidian, createSystem, startWorker: () => startWorker(source) } });
    const open = async () => {
      const leaf = workspace.getLeavesOfType('probe')[0] ?? workspace.getRightLeaf(false)!;
      await leaf.setViewState({ type: 'probe', active: true });
      await workspace.revealLeaf(leaf);
      workspace.setActiveLeaf(leaf, { focus: true });
    };
    this.registerView('probe', (leaf) => new ProbeView(leaf));
    this.registerHoverLinkSource('probe', { display: 'Probe', defaultMod: false });
    this.addRibbonIcon('sparkles', 'Open probe', open);
    this.addCommand({ id: 'open-chat', name: 'Open', callback: open });
    this.addCommand({
      id: 'shout',
      name: 'Shout',
      editorCallback: (editor) => editor.replaceSelection(editor.getSelection().toUpperCase()),
    });
    this.registerEditorExtension(
      EditorView.editorAttributes.of((view) => ({
        'data-note': view.state.field(obsidian.editorInfoField).file!.path,
      })),
    );
    for (const name of ['file-menu', 'editor-menu']) {
      const offer = (menu: obsidian.Menu) =>
        menu.addItem((item) =>
          item
            .setTitle('Ask')
            .setIcon('sparkles')
            .onClick(() => new obsidian.Notice(name)),
        );
      this.registerEvent(workspace.on(name as 'file-menu', offer));
    }
  }
}
