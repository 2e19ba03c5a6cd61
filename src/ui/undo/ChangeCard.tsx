import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ChangeView } from '../../chat/view';
import { undoText } from '../../i18n/undo';
import { showErrors } from '../base/show-errors';
import { useId, useLoaded } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { FileLink } from '../base/Link';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { escapeInvisible } from '../base/escape-invisible';
import { useServices } from '../context';
import { Counts, describePath, FileFacts, hasBody } from '../diff/FileBlock';
import { usePane } from '../pane/pane-context';
import { type ChangedFile, changedFiles, progressOf, progressText, toUndo } from './changed-files';
import { FilePreview } from './FilePreview';
import { usePresentPath } from './present-path';
import type { Direction } from './review';
import { undoChanges } from './UndoDialog';

const PATHS_NAMED = 10;

const idsOf = (changes: ChangeView[]): string[] => changes.map(({ id }) => id);

type Run = (direction: Direction, of: ChangeView[], chosen?: boolean) => void;

/** Of a file that was changed in several steps, only the store knows the net effect. */
function useFiles(changes: ChangeView[], uncertain: boolean): ChangedFile[] {
  const { checkpoints } = useServices();
  const summed = useMemo(() => changedFiles(changes.filter((each) => !!each.uncertain === uncertain)), [changes]);
  const net = useLoaded(async () => {
    const stepwise = summed.flatMap((file) => (file.changes.length > 1 ? idsOf(file.changes) : []));
    const diffs = stepwise.length > 0 ? await checkpoints.diff(await checkpoints.available(stepwise)) : [];
    return new Map(diffs.map(({ path, added, removed }) => [path, { added, removed }]));
  }, [changes.length]);
  return useMemo(() => summed.map((file) => ({ ...file, ...net?.get(file.path) })), [summed, net]);
}

/** The end of a turn that changed files. */
export function ChangeCard({ title, changes }: { title: string; changes: ChangeView[] }): JSX.Element {
  const services = useServices();
  const pane = usePane();
  const id = useId();
  const [busy, setBusy] = useState(false);
  const [previewing, setPreviewing] = useState(false);
  const stored = useLoaded(async () => new Set(await services.checkpoints.available(idsOf(changes))), [changes.length]);
  const [own, uncertain] = [useFiles(changes, false), useFiles(changes, true)];
  const previews = [...own, ...uncertain].flatMap((file) => {
    const kept = file.changes.filter((change) => stored?.has(change.id));
    const cameAndWent = file.kind === 'deleted' && file.changes[0]?.kind === 'created';
    return kept.length > 0 && hasBody(file) && !cameAndWent ? [kept] : [];
  });

  const run: Run = (direction, of, chosen) => {
    if (busy) return;
    setBusy(true);
    showErrors(undoChanges(services, pane, direction, of, chosen).finally(() => setBusy(false)));
  };
  const restorable = stored?.size !== 0;
  const progress = progressOf(changes);
  const undone = progress === 'all';
  const canUndo = toUndo(changes).length > 0;
  const added = own.reduce((sum, file) => sum + file.added, 0);
  const removed = own.reduce((sum, file) => sum + file.removed, 0);
  const count = added + removed;
  const rows = (files: ChangedFile[]): JSX.Element => (
    <Paged items={files} first={6}>
      {(file, index) => (
        <FileRow key={index} file={file} run={restorable && own.length + uncertain.length > 1 ? run : undefined} />
      )}
    </Paged>
  );
  return (
    <div class={undone ? 'csl-changes is-undone' : 'csl-changes'}>
      <div class="csl-changes-head">
        <div class="csl-changes-summary">
          <span class="csl-changes-title">{title}</span>
          {count > 0 && (
            <span>
              <span>{undoText.linesChanged({ count })}</span> <Counts added={added} removed={removed} />
            </span>
          )}
          {progress === 'part' && <span>{undoText.partlyUndone()}</span>}
        </div>
        {restorable && progress !== 'none' && (
          <IconButton icon="redo-2" label={undoText.redo()} onClick={() => run('redo', changes)} />
        )}
        {((restorable && canUndo) || undone) && (
          <button type="button" aria-disabled={undone || busy} onClick={() => undone || run('undo', changes)}>
            <Icon name={undone ? 'check' : 'undo-2'} />
            {undone ? undoText.undone() : undoText.undo()}
          </button>
        )}
      </div>
      {own.length > 0 && <div class="csl-changed-files">{rows(own)}</div>}
      {uncertain.length > 0 && (
        <div class="csl-changed-files is-uncertain" role="group" aria-labelledby={id}>
          <div id={id} class="csl-changes-summary">
            {undoText.uncertain()}
          </div>
          {rows(uncertain)}
        </div>
      )}
      <Caveat text={undoText.uncaptured()} changes={changes.filter(({ uncaptured }) => uncaptured)} />
      {!restorable && canUndo && (
        <Remark>
          <strong>{undoText.noCheckpoint()}</strong> {undoText.noCheckpointWhy()}
        </Remark>
      )}
      {previews.length > 0 && (
        <button
          type="button"
          class="csl-plain csl-preview-toggle"
          aria-expanded={previewing}
          onClick={() => setPreviewing(!previewing)}
        >
          <Icon name={previewing ? 'chevron-down' : 'chevron-right'} />
          {undoText.preview()}
        </button>
      )}
      {previewing && (
        <div class="csl-files">
          <Paged items={previews} first={5}>
            {(kept) => <FilePreview key={idsOf(kept).join()} changes={kept} />}
          </Paged>
        </div>
      )}
    </div>
  );
}

function FileRow({ file, run }: { file: ChangedFile; run?: Run }): JSX.Element {
  const progress = progressOf(file.changes);
  const present = usePresentPath(file);
  const path = present ?? file.path;
  const isRenamed = path !== file.path && path !== file.from;
  const label = isRenamed ? escapeInvisible(path) : describePath(file);
  const named = isRenamed ? { path } : file;
  return (
    <div class={progress === 'all' ? 'csl-changed-file is-undone' : 'csl-changed-file'}>
      <span class="csl-changed-path">
        {present ? <FileLink at={{ path }}>{label}</FileLink> : <span>{label}</span>}
        {isRenamed && <small>{undoText.formerly({ path: describePath(file) })}</small>}
      </span>
      {progress === 'none' ? <FileFacts file={file} /> : <span class="csl-tag">{progressText(progress)}</span>}
      {run && progress !== 'none' && (
        <IconButton icon="redo-2" label={undoText.redoFile(named)} onClick={() => run('redo', file.changes)} />
      )}
      {run && toUndo(file.changes).length > 0 && (
        <IconButton icon="undo-2" label={undoText.undoFile(named)} onClick={() => run('undo', file.changes, true)} />
      )}
    </div>
  );
}

function Caveat({ text, changes }: { text: string; changes: ChangeView[] }): JSX.Element | null {
  const paths = [...new Set(changes.map(({ path }) => path))];
  if (paths.length === 0) return null;
  return (
    <Remark tone="warning">
      {text}
      <Paged items={paths} first={PATHS_NAMED}>
        {(path) => <div key={path}>{escapeInvisible(path)}</div>}
      </Paged>
    </Remark>
  );
}
