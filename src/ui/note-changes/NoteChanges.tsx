import type { TFile } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { withChat } from '../../chat/chats';
import { byTurn, changesTo, loadHistory, type PastChange } from '../../history/changes';
import { language } from '../../i18n/messages';
import { noteChangesText, undoText } from '../../i18n/undo';
import { asVaultPath } from '../../paths';
import { openDialog } from '../base/dialog';
import { escapeInvisible } from '../base/escape-invisible';
import { useId, useLoaded, useRevision } from '../base/hooks';
import { Icon } from '../base/Icon';
import { Paged } from '../base/Paged';
import { showErrors } from '../base/show-errors';
import type { ChatInputs } from '../composer/chat-inputs';
import { useServices } from '../context';
import { describePath, FileBody, FileFacts, hasBody } from '../diff/FileBlock';
import { openPane } from '../pane/open-pane';
import type { Services } from '../services';
import { changedFiles, progressOf, progressText, toUndo } from '../undo/changed-files';
import type { Direction } from '../undo/review';
import { undoChanges } from '../undo/UndoDialog';

/** What the AI did to one file, in all chats and under all its names. */
export const showNoteChanges = (services: Services, inputs: ChatInputs, file: TFile): Promise<boolean> =>
  openDialog(services, noteChangesText.title({ name: escapeInvisible(file.name) }), (finish) => (
    <NoteChanges file={file} inputs={inputs} close={() => finish(false)} />
  ));

interface NoteChangesProps {
  /** Obsidian keeps its path up to date. */
  file: TFile;
  inputs: ChatInputs;
  close: () => void;
}

function NoteChanges({ file, inputs, close }: NoteChangesProps): JSX.Element {
  const services = useServices();
  const { app, chats, vault } = services;
  const [revision, reload] = useRevision();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => chats.onActivity(reload), []);
  const turns = useLoaded(async () => {
    const [history, { path }] = await Promise.all([loadHistory(services), vault.locate(asVaultPath(file.path))]);
    return byTurn(await changesTo(vault, history, path));
  }, [revision]);

  const run = (direction: Direction, changes: Turn): Promise<void> =>
    withChat(chats, changes[0].chat.id, (chat) =>
      undoChanges(services, { chat, stop: () => inputs.stop(chat) }, direction, changes, true),
    );
  const start = (direction: Direction, changes: Turn): void => {
    if (busy) return;
    setBusy(true);
    showErrors(run(direction, changes).finally(() => (setBusy(false), reload())));
  };
  const openChat = (id: string): void => {
    close();
    showErrors(openPane(app, id));
  };
  return (
    <>
      <div class="csl-note-changes" aria-busy={!turns || busy}>
        {turns?.length === 0 && <p>{noteChangesText.none()}</p>}
        <Paged items={turns ?? []} first={10}>
          {(changes) => <TurnChanges key={changes[0].turnId} {...{ changes, start, openChat }} />}
        </Paged>
      </div>
      <div class="modal-button-container">
        <button type="button" onClick={close}>
          {noteChangesText.close()}
        </button>
      </div>
    </>
  );
}

type Turn = [PastChange, ...PastChange[]];

interface TurnChangesProps {
  changes: Turn;
  start: (direction: Direction, changes: Turn) => void;
  openChat: (id: string) => void;
}

function TurnChanges({ changes, start, openChat }: TurnChangesProps): JSX.Element {
  const { checkpoints } = useServices();
  const id = useId();
  const [{ chat, at }] = changes;
  const stored = useLoaded(async () => {
    const ids = await checkpoints.available(changes.map((change) => change.id));
    return { isRestorable: ids.length > 0, diffs: await checkpoints.diff(ids) };
  }, [changes.length]);
  const progress = progressOf(changes);
  const action = (direction: Direction, label: string): JSX.Element => (
    <button type="button" aria-describedby={id} onClick={() => start(direction, changes)}>
      <Icon name={`${direction}-2`} />
      {label}
    </button>
  );
  const diffs = stored?.diffs ?? [];
  return (
    <section class="csl-changes" aria-labelledby={id}>
      <div class="csl-changes-head">
        <div id={id} class="csl-changes-summary">
          <button type="button" class="csl-plain csl-changes-title" onClick={() => openChat(chat.id)}>
            <Icon name="message-square" />
            <span>{chat.title}</span>
          </button>
          <span>{new Date(at).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'short' })}</span>
        </div>
        {stored?.isRestorable && progress !== 'none' && action('redo', noteChangesText.reapply())}
        {stored?.isRestorable && toUndo(changes).length > 0 && action('undo', noteChangesText.revert())}
      </div>
      {(diffs.length > 0 ? diffs : changedFiles(changes)).map((file) => (
        <div key={file.path} class="csl-changed-file">
          <span class="csl-changed-path">{describePath(file)}</span>
          {progress === 'none' ? <FileFacts file={file} /> : <span class="csl-tag">{progressText(progress)}</span>}
        </div>
      ))}
      {changes.some(({ uncertain }) => uncertain) && (
        <div class="csl-changes-summary">{noteChangesText.uncertain()}</div>
      )}
      {stored?.isRestorable === false && <div class="csl-changes-summary">{undoText.noCheckpointWhy()}</div>}
      {diffs.filter(hasBody).map((file) => (
        <div key={file.path} class="csl-file">
          <FileBody file={file} />
        </div>
      ))}
    </section>
  );
}
