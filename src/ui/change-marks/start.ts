import { type EditorView, type PluginValue, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { debounce, editorInfoField, Notice, type Plugin } from 'obsidian';
import { withChat } from '../../chat/chats';
import { markText } from '../../i18n/editor-review';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { decorationsField, decorationsFor, type MarkActions, setDecorations } from './decorations';
import { MarkedChanges } from './marked-changes';
import type { Mark } from './marks';

const PAUSE_IN_TYPING_MS = 150;
const PAUSE_IN_RENAMES_MS = 50;

/** Keeps one editor's marks in step with its text. They are derived from that, so an undo or a redo needs no notice. */
class EditorMarks implements PluginValue, MarkActions {
  private marks: Mark[] = [];
  private timer = 0;
  private isClosed = false;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly view: EditorView,
    private readonly services: Services,
    private readonly marked: MarkedChanges,
  ) {
    this.unsubscribe = marked.changed.subscribe(() => this.refreshAfter(0));
    this.refreshAfter(0);
  }

  get path(): string | undefined {
    return this.view.state.field(editorInfoField, false)?.file?.path;
  }

  get atCursor(): Mark | undefined {
    const { doc, selection } = this.view.state;
    const { from, to } = doc.lineAt(selection.main.head);
    return this.marks.find(({ words }) => words.some(({ start, end }) => start <= to && from <= end));
  }

  update({ docChanged }: ViewUpdate): void {
    if (docChanged && this.marked.in(this.path).length > 0) this.refreshAfter(PAUSE_IN_TYPING_MS);
  }

  destroy(): void {
    this.isClosed = true;
    window.clearTimeout(this.timer);
    this.unsubscribe();
  }

  async revert({ change, index }: Mark): Promise<void> {
    const reverting = withChat(this.services.chats, change.chatId, async (chat) => {
      if (!(await chat.revertPassage(change.changeId, index)))
        new Notice(change.created ? markText.cannotRemove() : markText.cannotRevert());
    });
    showErrors(reverting);
    await Promise.allSettled([reverting]);
  }

  dismiss({ change, index }: Mark): void {
    if (this.marks.length === 1) this.dismissAll();
    else this.marked.dismissPassage(change.changeId, index);
  }

  dismissAll(): void {
    if (this.path) this.marked.dismissNote(this.path);
  }

  private refreshAfter(delay: number): void {
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => showErrors(this.refresh()), delay);
  }

  private async refresh(): Promise<void> {
    const { view, timer } = this;
    const changes = this.marked.in(this.path);
    if (changes.length + this.marks.length === 0) return;
    const text = view.state.doc.toString();
    // A cell of a table has an editor of its own, which names the same file.
    if (view.state.field(editorInfoField).editor?.getValue() !== text) return;
    const marks = await (await import('./marks')).marksIn(this.services.checkpoints, changes, text);
    if (this.isClosed || this.timer !== timer || view.state.doc.length !== text.length) return;
    this.marks = marks;
    view.dispatch({ effects: setDecorations.of(decorationsFor(marks, this)) });
  }
}

/** Marks the passages that were changed with no card, in every editor of their note. */
export function startChangeMarks(plugin: Plugin, services: Services): void {
  const { app, chats, vault } = services;
  const marked = new MarkedChanges(app);
  const marksPlugin = ViewPlugin.define((view) => new EditorMarks(view, services, marked));
  plugin.register(chats.onUnreviewed((chatId, changes) => marked.add(chatId, changes)));
  // A rename by another program shows as a deletion and a creation, or not at all if Obsidian was closed.
  const follow = debounce(() => showErrors(marked.follow(vault)), PAUSE_IN_RENAMES_MS, true);
  plugin.registerEvent(app.vault.on('rename', follow));
  plugin.registerEvent(app.vault.on('create', follow));
  plugin.register(() => follow.cancel());
  follow();
  plugin.registerEditorExtension([decorationsField, marksPlugin]);

  const command = (id: string, name: string, action: (marks: EditorMarks) => (() => unknown) | undefined): void =>
    void plugin.addCommand({
      id,
      name,
      editorCheckCallback(checking, editor) {
        const marks = (editor as { cm?: EditorView }).cm?.plugin(marksPlugin);
        const run = marks && action(marks);
        if (!checking) run?.();
        return Boolean(run);
      },
    });
  command('dismiss-marks', markText.dismissCommand(), (marks) =>
    marked.in(marks.path).length > 0 ? () => marks.dismissAll() : undefined,
  );
  command('revert-passage', markText.revertCommand(), (marks) => {
    const mark = marks.atCursor;
    return mark && (() => marks.revert(mark));
  });
}
