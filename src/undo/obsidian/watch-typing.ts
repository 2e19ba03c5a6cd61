import { EditorView } from '@codemirror/view';
import { editorInfoField, type Plugin } from 'obsidian';
import { Listeners } from '../../platform/listeners';
import type { Keystroke } from '../checkpoints';
import type { WatchTyping } from '../typing';

/** Obsidian's own `editor-change` also fires when a note is reloaded because a command changed it. */
const USER_EVENTS = ['input', 'delete', 'move', 'undo', 'redo'];

export function watchTyping(plugin: Plugin): WatchTyping {
  const listeners = new Listeners<[Keystroke]>();
  plugin.registerEditorExtension(
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      const path = docChanged && state.field(editorInfoField, false)?.file?.path;
      if (!path) return;
      for (const change of transactions.filter((each) => USER_EVENTS.some((event) => each.isUserEvent(event)))) {
        const [before, after] = [change.startState.doc, change.newDoc];
        listeners.emit({ path, before: () => before.toString(), after: () => after.toString() });
      }
    }),
  );
  return listeners.subscribe;
}
