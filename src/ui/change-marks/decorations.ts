/** The widgets keep their text in attributes, so that searching, copying and counting words find only the note. */
import { type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import { markText } from '../../i18n/editor-review';
import { clipped } from '../../text/clipped';
import { escapeInvisible } from '../base/escape-invisible';
import { isFirstClick } from '../base/keys';
import type { Mark } from './marks';

export interface MarkActions {
  revert(mark: Mark): Promise<void>;
  dismiss(mark: Mark): void;
  dismissAll(): void;
}

const QUOTED_LENGTH = 400;

function quote(tag: 'del' | 'ins', text: string): HTMLElement {
  const shown = clipped(text, QUOTED_LENGTH);
  const attr = { 'data-text': escapeInvisible(shown.trim() ? shown.trimEnd() : shown).replaceAll('\n', ' ↵ ') };
  return createEl(tag, { cls: 'csl-mark-quote', attr });
}

class RemovedWords extends WidgetType {
  constructor(private readonly text: string) {
    super();
  }

  override eq(other: RemovedWords): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return quote('del', this.text);
  }
}

class Buttons extends WidgetType {
  private readonly key: string;

  constructor(
    private readonly mark: Mark,
    private readonly actions: MarkActions,
    private readonly offersAll: boolean,
  ) {
    super();
    this.key = JSON.stringify([mark.change.changeId, mark.index, mark.quoted, offersAll]);
  }

  override eq(other: Buttons): boolean {
    return other.key === this.key;
  }

  toDOM(): HTMLElement {
    const { mark, actions } = this;
    const [title, revert] = mark.change.created
      ? [markText.created, markText.remove]
      : [markText.changed, markText.revert];
    const bar = createDiv({ cls: 'csl-mark-bar', attr: { role: 'group', 'data-text': title() } });
    if (mark.quoted)
      bar.createSpan('csl-mark-words').append(quote('del', mark.quoted.old), quote('ins', mark.quoted.next));
    const add = (label: string, run: () => Promise<void> | void): void => {
      const button = bar.createEl('button', { cls: 'csl-plain', attr: { type: 'button', 'data-text': label } });
      button.setAttr('aria-label', label);
      // The cursor stays where the user is writing.
      button.addEventListener('mousedown', (event) => event.preventDefault());
      button.addEventListener('click', (event) => {
        if (!isFirstClick(event)) return;
        button.disabled = true;
        void Promise.resolve(run()).finally(() => (button.disabled = false));
      });
    };
    add(revert(), () => actions.revert(mark));
    add(markText.dismiss(), () => actions.dismiss(mark));
    if (this.offersAll) add(markText.dismissAll(), () => actions.dismissAll());
    return bar;
  }
}

const WRITTEN = Decoration.mark({ class: 'csl-mark-written' });

export function decorationsFor(marks: readonly Mark[], actions: MarkActions): DecorationSet {
  const ranges = marks.flatMap((mark, at): Range<Decoration>[] => {
    const widget = new Buttons(mark, actions, at === 0 && marks.length > 1);
    const words = (mark.quoted ? [] : mark.words).flatMap(({ start, end, text }) => [
      ...(text ? [Decoration.widget({ widget: new RemovedWords(text), side: -1 }).range(start)] : []),
      ...(start < end ? [WRITTEN.range(start, end)] : []),
    ]);
    return [Decoration.widget({ widget, block: true, side: -1 }).range(mark.anchor), ...words];
  });
  return Decoration.set(ranges, true);
}

export const setDecorations = StateEffect.define<DecorationSet>();

/** Follows typing until the marks have been worked out again. */
export const decorationsField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes }) {
    for (const effect of effects) if (effect.is(setDecorations)) return effect.value;
    return decorations.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
