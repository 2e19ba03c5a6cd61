import { Modal } from 'obsidian';
import { type ComponentChildren, type JSX, render } from 'preact';
import { paneText } from '../../i18n/pane';
import { mount } from '../context';
import type { Services } from '../services';

/** Shows a modal, and resolves with whether its content finished it by confirming. */
export function openDialog(
  services: Services,
  title: string,
  content: (finish: (confirmed: boolean) => void) => ComponentChildren,
): Promise<boolean> {
  return new Promise((resolve) => {
    const modal = new Modal(services.app);
    const finish = (confirmed: boolean): void => {
      resolve(confirmed);
      modal.close();
    };
    modal.setTitle(title);
    modal.titleEl.id = `csl-dialog-${crypto.randomUUID()}`;
    modal.modalEl.addClass('csl-dialog');
    modal.modalEl.setAttrs({ role: 'dialog', 'aria-modal': 'true', 'aria-labelledby': modal.titleEl.id });
    modal.onOpen = () => void mount(modal.contentEl, services, content(finish));
    modal.onClose = () => {
      render(null, modal.contentEl);
      resolve(false);
    };
    modal.open();
  });
}

/** Asks before something is removed. `action` labels the button that does it. */
export const confirmRemoval = (services: Services, title: string, text: string, action: string): Promise<boolean> =>
  openDialog(services, title, (finish) => (
    <>
      <p>{text}</p>
      <DialogButtons label={action} confirm={() => finish(true)} cancel={() => finish(false)} />
    </>
  ));

interface DialogButtonsProps {
  label: string;
  disabled?: boolean;
  confirm: () => void;
  cancel: () => void;
}

/** Cancel comes first, since Obsidian focuses a modal's first control. */
export function DialogButtons({ label, disabled, confirm, cancel }: DialogButtonsProps): JSX.Element {
  return (
    <div class="modal-button-container">
      <button type="button" onClick={cancel}>
        {paneText.cancel()}
      </button>
      <button type="button" class="mod-warning" disabled={disabled} onClick={confirm}>
        {label}
      </button>
    </div>
  );
}
