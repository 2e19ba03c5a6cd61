abstract class BaseComponent {
  /** As in Obsidian, so a promise that resolves with a component never comes to rest. */
  then(callback: (component: this) => unknown): this {
    callback(this);
    return this;
  }
}

export class ButtonComponent extends BaseComponent {
  constructor(
    parent: HTMLElement,
    readonly buttonEl = parent.createEl('button'),
  ) {
    super();
  }

  setButtonText(text: string): this {
    this.buttonEl.setText(text);
    return this;
  }
  onClick(callback: (event: MouseEvent) => unknown): this {
    this.buttonEl.onclick = callback;
    return this;
  }
}

abstract class ValueComponent<T> extends BaseComponent {
  protected changed?: (value: T) => unknown;

  onChange(callback: (value: T) => unknown): this {
    this.changed = callback;
    return this;
  }
}

abstract class Field<
  El extends HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement,
> extends ValueComponent<string> {
  constructor(
    readonly inputEl: El,
    event = 'input',
  ) {
    super();
    inputEl.addEventListener(event, () => this.changed?.(inputEl.value));
  }

  getValue(): string {
    return this.inputEl.value;
  }
  setValue(value: string): this {
    this.inputEl.value = value;
    return this;
  }
  setPlaceholder(text: string): this {
    this.inputEl.setAttr('placeholder', text);
    return this;
  }
}

export class TextComponent extends Field<HTMLInputElement> {
  constructor(parent: HTMLElement) {
    super(parent.createEl('input', { type: 'text', attr: { spellcheck: false } }));
  }
}

export class TextAreaComponent extends Field<HTMLTextAreaElement> {
  constructor(parent: HTMLElement) {
    super(parent.createEl('textarea', { attr: { spellcheck: false } }));
  }
}

export class DropdownComponent extends Field<HTMLSelectElement> {
  readonly selectEl = this.inputEl;

  constructor(parent: HTMLElement) {
    super(parent.createEl('select', 'dropdown'), 'change');
  }

  addOption(value: string, text: string): this {
    this.selectEl.createEl('option', { value, text });
    return this;
  }
}

export class ToggleComponent extends ValueComponent<boolean> {
  constructor(
    parent: HTMLElement,
    readonly toggleEl = parent.createEl('label', 'checkbox-container'),
  ) {
    super();
    toggleEl.createEl('input', { type: 'checkbox' }).addEventListener('change', () => this.setValue(!this.getValue()));
  }

  getValue(): boolean {
    return this.toggleEl.hasClass('is-enabled');
  }

  /** Unlike the other controls, Obsidian's toggle also reports a value set from code. */
  setValue(on: boolean): this {
    if (on === this.getValue()) return this;
    this.toggleEl.toggleClass('is-enabled', on);
    (this.toggleEl.firstChild as HTMLInputElement).checked = on;
    this.changed?.(on);
    return this;
  }
}
