export class Notice {
  readonly containerEl: HTMLElement;
  readonly messageEl: HTMLElement;

  constructor(message: string | DocumentFragment, durationMs = 5000) {
    const { body } = activeDocument;
    this.containerEl = (body.querySelector('.notice-container') ?? body.createDiv('notice-container')).createDiv(
      'notice',
    );
    this.messageEl = this.containerEl.createDiv({ cls: 'notice-message', text: message });
    this.containerEl.addEventListener('click', () => this.hide());
    if (durationMs > 0) window.setTimeout(() => this.hide(), durationMs);
  }
  hide(): void {
    this.containerEl.remove();
  }
}
