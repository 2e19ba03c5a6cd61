import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Chat } from '../../chat/chats';
import { undoText } from '../../i18n/undo';
import { useChanges } from '../base/hooks';
import { Remark } from '../base/Remark';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';

/** Another window's command sends no event. */
const POLL_MS = 500;

/** What an undo in `chat` would stop, or has to wait for. */
export function RunningWork({ chat }: { chat: Chat }): JSX.Element {
  const { chats, checkpoints } = useServices();
  const [busyId, setBusyId] = useState<string | null>(null);
  useChanges(chat);
  useLayoutEffect(() => {
    const look = (): void => showErrors(checkpoints.busyChat().then(setBusyId));
    const timer = window.setInterval(look, POLL_MS);
    look();
    return () => window.clearInterval(timer);
  }, []);
  const title = chats
    .active()
    .find(({ id }) => id === busyId)
    ?.view().title;
  return (
    <>
      {chat.view().running && <Remark tone="warning">{undoText.stopsWork({ title: chat.view().title })}</Remark>}
      {busyId !== null && busyId !== chat.id && (
        <Remark icon="hourglass">{title ? undoText.waitsFor({ title }) : undoText.waitsForWindow()}</Remark>
      )}
    </>
  );
}
