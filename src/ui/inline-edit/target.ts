import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin, WidgetType } from '@codemirror/view';

/** The form below the text that is being edited. */
export interface Form {
  element: HTMLElement;
  onTextChange(): void;
  /** Called once, whatever ended the edit: its own buttons, another note in the editor, the plugin unloading. */
  onEnd(): void;
}

/** The text that is being edited. It follows what the user types around it. */
export interface Target {
  from: number;
  to: number;
  form: Form;
  /** While a replacement is on offer: the ranges that it changes, counted from `from`. */
  replacedRanges?: [number, number][];
}

export const setTarget = StateEffect.define<Target | null>();

export const targetField = StateField.define<Target | null>({
  create: () => null,
  update(target, { effects, changes, docChanged }) {
    for (const effect of effects) if (effect.is(setTarget)) return effect.value;
    if (!target || !docChanged) return target;
    // What is typed right at either end stays outside.
    const [from, to] = [changes.mapPos(target.from, 1), changes.mapPos(target.to, -1)];
    return from < to ? { ...target, from, to } : null;
  },
});

class FormWidget extends WidgetType {
  constructor(private readonly element: HTMLElement) {
    super();
  }

  override eq(other: FormWidget): boolean {
    return other.element === this.element;
  }

  toDOM(): HTMLElement {
    return this.element;
  }
}

const decorations = EditorView.decorations.compute([targetField], (state): DecorationSet => {
  const target = state.field(targetField);
  if (!target) return Decoration.none;
  const { from, to, form, replacedRanges } = target;
  const words = (replacedRanges ?? []).filter(([start, end]) => start < end && from + end <= to);
  const widget = Decoration.widget({ widget: new FormWidget(form.element), block: true, side: 1 });
  return Decoration.set(
    [
      Decoration.mark({ class: replacedRanges ? 'csl-edit-old' : 'csl-edit-target' }).range(from, to),
      ...words.map(([start, end]) => Decoration.mark({ tagName: 'del' }).range(from + start, from + end)),
      widget.range(state.doc.lineAt(to - 1).to),
    ],
    true,
  );
});

const lifecycle = ViewPlugin.define((view) => {
  let form = view.state.field(targetField)?.form;
  // Deferred, because nothing may be dispatched to an editor during its update.
  const end = (ended = form): void => queueMicrotask(() => ended?.onEnd());
  return {
    update({ state, docChanged }) {
      const next = state.field(targetField)?.form;
      if (next !== form) end();
      else if (docChanged) queueMicrotask(() => next?.onTextChange());
      form = next;
    },
    destroy: () => end(),
  };
});

export const inlineEditExtension: Extension = [targetField, decorations, lifecycle];
