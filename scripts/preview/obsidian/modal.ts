import type { App } from './app';
import { setIcon } from './icons';
import { Scope } from './keymap';

const FOCUSABLE = 'input, textarea, select, button, a[href], [tabindex="0"]';

export class Modal {
  readonly scope = new Scope();
  readonly containerEl = createDiv('modal-container mod-dim');
  private readonly _backdropEl = this.containerEl.createDiv('modal-bg');
  readonly modalEl = this.containerEl.createDiv({ cls: 'modal', attr: { role: 'dialog' } });
  private readonly _closeEl = this.modalEl.createDiv('modal-close-button clickable-icon');
  readonly titleEl = this.modalEl.createDiv('modal-header').createDiv('modal-title');
  readonly contentEl = this.modalEl.createDiv('modal-content');
  private _focusedBefore: Element | null = null;
  private _onClosed?: () => unknown;

  constructor(readonly app: App) {
    setIcon(this._closeEl, 'x');
    for (const el of [this._backdropEl, this._closeEl]) el.addEventListener('click', () => this.close());
    this.scope.register([], 'Escape', (event) => event.isComposing || (this.close(), false));
  }

  open(): void {
    if (this.containerEl.isConnected) return;
    this._focusedBefore = activeDocument.activeElement;
    (this._focusedBefore as HTMLElement | null)?.blur();
    this.app.keymap.pushScope(this.scope);
    activeDocument.body.append(this.containerEl);
    this.onOpen();
    if (!this.modalEl.contains(this.modalEl.doc.activeElement))
      this.modalEl.querySelector<HTMLElement>(FOCUSABLE)?.focus();
  }

  close(): void {
    if (!this.containerEl.isConnected) return;
    this.app.keymap.popScope(this.scope);
    this.containerEl.remove();
    (this._focusedBefore as HTMLElement | null)?.focus();
    this.onClose();
    this._onClosed?.();
  }

  onOpen(): void {}
  onClose(): void {}
  setTitle(title: string): this {
    this.titleEl.setText(title);
    return this;
  }
  setCloseCallback(callback: () => unknown): this {
    this._onClosed = callback;
    return this;
  }
}
