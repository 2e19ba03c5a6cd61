import type { JSX } from 'preact';
import type { TurnView } from '../../chat/view';
import { undoText } from '../../i18n/undo';
import { Icon } from '../base/Icon';
import { MenuButton, type MenuEntry } from '../base/MenuButton';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { confirmUndo } from './UndoDialog';

export function RewindMenu({ turn: { id, draft } }: { turn: TurnView }): JSX.Element {
  const services = useServices();
  const pane = usePane();
  const entries = async (): Promise<MenuEntry[]> => {
    const { chat } = pane;
    const changeIds = (): string[] => chat.changesSince(id);
    const restore = (): Promise<boolean> => confirmUndo(services, pane, { direction: 'undo', changeIds });
    // The restore is recorded in this chat, whose changes they were; the fork begins before any of them.
    const restoreAndFork = async (): Promise<unknown> => (await restore()) && pane.fork(id, draft);
    const ofThread: MenuEntry[] = [
      { icon: 'pencil', label: undoText.editResend(), choose: () => pane.fork(id, draft) },
      { icon: 'rewind', label: undoText.rewind(), choose: () => pane.rewind(id) },
    ];
    const ofFiles: MenuEntry[] = [
      { icon: 'undo-2', label: undoText.undoToHere(), choose: restore },
      { icon: 'git-branch', label: undoText.undoInFork(), choose: restoreAndFork },
    ];
    const hasCheckpoint = changeIds().length > 0 && (await services.checkpoints.available(changeIds())).length > 0;
    return hasCheckpoint ? [...ofThread, ...ofFiles] : ofThread;
  };
  return (
    <MenuButton class="clickable-icon csl-icon-button csl-rewind" label={undoText.menu()} entries={entries}>
      <Icon name="clock" />
    </MenuButton>
  );
}
