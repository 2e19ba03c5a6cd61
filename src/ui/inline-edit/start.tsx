import { isolateHistory } from '@codemirror/commands';
import type { SelectionRange, Text } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type Editor, Notice, type TFile } from 'obsidian';
import { render } from 'preact';
import { changedWords } from '../../diff/words';
import { inlineEdit } from '../../i18n/inline-edit';
import { messageOf } from '../../platform/errors';
import type { Services } from '../services';
import { EditForm, type Progress, type Proposal } from './EditForm';
import { checkSendable, type Excerpt, rewrite } from './rewrite';
import { type Form, setTarget, type Target, targetField } from './target';
import { findUnfinished, keepUnfinished } from './unfinished';

/** Whole lines are often selected from their first letter, and could then not be outdented together. */
function withIndent(doc: Text, { from, to }: SelectionRange): { from: number; to: number } {
  const line = doc.lineAt(from);
  return { from: to >= line.to && doc.sliceString(line.from, from).trim() === '' ? line.from : from, to };
}

/** Opens the instruction field below the editor's selection, at once: a key typed meanwhile would replace the text. */
export async function startEdit(services: Services, editor: Editor, file: TFile): Promise<void> {
  // Untyped, but the way that Obsidian's developer documentation gives to reach CodeMirror.
  const view = (editor as Editor & { cm: EditorView }).cm;
  const { from, to } = withIndent(view.state.doc, view.state.selection.main);
  if (view.state.sliceDoc(from, to).trim() === '') {
    new Notice(inlineEdit.noSelection());
    return;
  }
  const form = new Edit(services, view, file);
  view.dispatch({
    // Left selected, the text would be lost to one stray key, and the selection would hide the diff.
    selection: { anchor: to },
    effects: [setTarget.of({ from, to, form }), EditorView.scrollIntoView(to, { yMargin: 120 })],
  });
  const field = form.element.querySelector('input');
  field?.focus();
  // Out of view the field is not drawn until the next frame, and a menu that closes takes the focus back.
  view.dom.win.requestAnimationFrame(() => field?.focus());
  await checkSendable(services, file, to - from).catch((error: unknown) => form.refuse(messageOf(error)));
  await form.resume();
}

/** The note is untouched until the user accepts: the diff is only drawn over it. */
class Edit implements Form {
  readonly element = createDiv('csl-edit-host');
  private progress: Progress = { kind: 'idle' };
  private request = new AbortController();
  private instruction = '';
  /** When the stored instruction was typed, which also identifies it. */
  private keptAt?: number;

  constructor(
    private readonly services: Services,
    private readonly view: EditorView,
    private readonly file: TFile,
  ) {
    this.draw();
  }

  /** Offers the instruction of an interrupted edit, unless the user has begun another. */
  async resume(): Promise<void> {
    const earlier = await findUnfinished(this.services, this.file.path);
    if (!earlier || !this.target() || this.keptAt !== undefined) return;
    ({ instruction: this.instruction, at: this.keptAt } = earlier);
    this.draw();
    this.element.querySelector('input')?.select();
  }

  /** The form stays if the user is typing in it, or the next keys would go into the note. */
  refuse(remark: string): void {
    const target = this.target();
    if (!target) return;
    if (this.instruction) return this.show({ kind: 'idle', remark });
    new Notice(remark);
    this.view.dispatch({ selection: { anchor: target.from, head: target.to } });
    this.close();
  }

  onTextChange(): void {
    const { progress } = this;
    if (progress.kind === 'proposal' && this.excerpt()?.selection !== progress.original) {
      this.show({ kind: 'idle', remark: inlineEdit.stale() });
    }
  }

  onEnd(): void {
    this.request.abort();
    render(null, this.element);
  }

  private target(): Target | undefined {
    const target = this.view.state.field(targetField, false);
    return target?.form === this ? target : undefined;
  }

  private excerpt(): Excerpt | undefined {
    const target = this.target();
    if (!target) return undefined;
    const { state } = this.view;
    const { from, to } = target;
    const selection = state.sliceDoc(from, to);
    return { file: this.file, before: state.sliceDoc(0, from), selection, after: state.sliceDoc(to) };
  }

  private type(instruction: string): void {
    this.instruction = instruction;
    const at = Date.now();
    keepUnfinished(this.services, this.keptAt, { path: this.file.path, at, instruction });
    this.keptAt = at;
    this.draw();
  }

  private async ask(instruction: string): Promise<void> {
    const excerpt = this.excerpt();
    if (!excerpt) return;
    this.request.abort();
    const { signal } = (this.request = new AbortController());
    const onText = (text: string): void => {
      if (!signal.aborted) this.show({ kind: 'writing', text });
    };
    onText('');
    try {
      const text = await rewrite(this.services, excerpt, instruction, onText, signal);
      const warnings = await warningsFor(this.services, excerpt, text);
      if (!signal.aborted) this.propose(excerpt.selection, text, warnings);
    } catch (error) {
      if (!signal.aborted) this.show({ kind: 'idle', remark: messageOf(error) });
    }
  }

  private propose(original: string, text: string, warnings: string[]): void {
    if (text === original) return this.show({ kind: 'idle', remark: inlineEdit.unchanged() });
    const { removed, added } = changedWords(original, text);
    let offset = 0;
    const replacedRanges = removed.flatMap(({ text: { length }, changed }): [number, number][] => {
      offset += length;
      return changed ? [[offset - length, offset]] : [];
    });
    this.show({ kind: 'proposal', original, words: added, warnings }, replacedRanges);
    this.onTextChange();
  }

  private accept({ original, words }: Proposal): void {
    const target = this.target();
    if (!target || this.excerpt()?.selection !== original) return;
    keepUnfinished(this.services, this.keptAt);
    const insert = words.map(({ text }) => text).join('');
    this.view.dispatch({
      changes: { from: target.from, to: target.to, insert },
      selection: { anchor: target.from + insert.length },
      effects: setTarget.of(null),
      // One undo step, never merged with typing just before or after.
      annotations: isolateHistory.of('full'),
    });
    this.view.focus();
  }

  private close(): void {
    keepUnfinished(this.services, this.keptAt);
    this.view.dispatch({ effects: setTarget.of(null) });
    this.view.focus();
  }

  private show(progress: Progress, replacedRanges?: Target['replacedRanges']): void {
    const target = this.target();
    if (!target) return;
    this.progress = progress;
    if (target.replacedRanges !== replacedRanges)
      this.view.dispatch({ effects: setTarget.of({ ...target, replacedRanges }) });
    this.draw();
    this.view.requestMeasure();
  }

  private draw(): void {
    const { progress } = this;
    render(
      <EditForm
        progress={progress}
        instruction={this.instruction}
        onType={(instruction) => this.type(instruction)}
        onAsk={(instruction) => void this.ask(instruction)}
        onAccept={() => progress.kind === 'proposal' && this.accept(progress)}
        onClose={() => this.close()}
      />,
      this.element,
    );
  }
}

/** Judged on the whole note, since the text around a selection decides what it means. */
async function warningsFor({ vault }: Services, excerpt: Excerpt, text: string): Promise<string[]> {
  const { file, before, selection, after } = excerpt;
  const [old, next] = await Promise.all([
    vault.activeContent(file.path, before + selection + after),
    vault.activeContent(file.path, before + text + after),
  ]);
  const adds = (kind: keyof typeof old): boolean => next[kind].some((item) => !old[kind].includes(item));
  return [...(adds('scripts') ? [inlineEdit.addsScript()] : []), ...(adds('remotes') ? [inlineEdit.addsRemote()] : [])];
}
