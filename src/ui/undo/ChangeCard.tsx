import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ChangeView } from '../../core/thread';
import { undoText } from '../../i18n/undo';
import { attempt } from '../base/attempt';
import { useLoaded } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { FileLink } from '../base/Link';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { reveal } from '../base/reveal';
import { useServices } from '../context';
import { Counts, describePath, FileFacts, hasBody } from '../diff/FileBlock';
import { usePane } from '../pane/pane-context';
import { type ChangedFile, changedFiles, toRedo, toUndo } from './changed-files';
import { FilePreview } from './FilePreview';
import { type Direction, undoAtOnce } from './UndoDialog';

const PATHS_NAMED = 10;

const idsOf = (changes: ChangeView[]): string[] => changes.map(({ id }) => id);

/** The end of a turn that changed files. */
export function ChangeCard({ title, changes }: { title: string; changes: ChangeView[] }): JSX.Element {
  const services = useServices();
  const pane = usePane();
  const [busy, setBusy] = useState(false);
  const [previewing, setPreviewing] = useState(false);
  const summed = useMemo(() => changedFiles(changes), [changes]);
  const stored = useLoaded(async () => {
    const ids = new Set(await services.checkpoints.available(idsOf(changes)));
    // Of a file that was changed in several steps, only the store knows the net effect.
    const stepwise = summed.flatMap((file) => (file.changes.length > 1 ? idsOf(file.changes) : []));
    const diffs = stepwise.length > 0 ? await services.checkpoints.diff(stepwise.filter((id) => ids.has(id))) : [];
    return { ids, net: new Map(diffs.map(({ path, added, removed }) => [path, { added, removed }])) };
  }, [changes.length]);
  const files = useMemo(() => summed.map((file) => ({ ...file, ...stored?.net.get(file.path) })), [summed, stored]);
  const previews = files.flatMap((file) => {
    const changeIds = idsOf(file.changes).filter((id) => stored?.ids.has(id));
    const cameAndWent = file.kind === 'deleted' && file.changes[0]?.kind === 'created';
    return changeIds.length > 0 && hasBody(file) && !cameAndWent ? [changeIds] : [];
  });

  const run = (direction: Direction, of: ChangeView[]): void => {
    if (busy) return;
    setBusy(true);
    const ids = direction === 'undo' ? toUndo(of) : toRedo(of);
    attempt(undoAtOnce(services, pane, ids, direction).finally(() => setBusy(false)));
  };
  const restorable = stored?.ids.size !== 0;
  const undone = toUndo(changes).length === 0 && toRedo(changes).length > 0;
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  const count = added + removed;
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
        </div>
        {restorable && undone && (
          <IconButton icon="redo-2" label={undoText.redo()} onClick={() => run('redo', changes)} />
        )}
        {(restorable || undone) && (
          <button type="button" aria-disabled={undone || busy} onClick={() => undone || run('undo', changes)}>
            <Icon name={undone ? 'check' : 'undo-2'} />
            {undone ? undoText.undone() : undoText.undo()}
          </button>
        )}
      </div>
      <div class="csl-changed-files">
        <Paged items={files} first={6}>
          {(file, index) => <FileRow key={index} file={file} run={restorable && files.length > 1 ? run : undefined} />}
        </Paged>
      </div>
      <Caveat text={undoText.uncaptured()} changes={changes.filter(({ uncaptured }) => uncaptured)} />
      <Caveat text={undoText.uncertain()} changes={changes.filter(({ uncertain }) => uncertain)} />
      {!restorable && !undone && toUndo(changes).length > 0 && (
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
            {(changeIds) => <FilePreview key={changeIds.join()} changeIds={changeIds} />}
          </Paged>
        </div>
      )}
    </div>
  );
}

function FileRow({
  file,
  run,
}: {
  file: ChangedFile;
  run?: (direction: Direction, of: ChangeView[]) => void;
}): JSX.Element {
  const canUndo = toUndo(file.changes).length > 0;
  const undone = !canUndo && toRedo(file.changes).length > 0;
  return (
    <div class={undone ? 'csl-changed-file is-undone' : 'csl-changed-file'}>
      <span class="csl-changed-path">
        <FileLink at={{ path: file.path }}>{describePath(file)}</FileLink>
      </span>
      {undone ? <span class="csl-tag">{undoText.reverted()}</span> : <FileFacts file={file} />}
      {run && canUndo && (
        <IconButton icon="undo-2" label={undoText.undoFile(file)} onClick={() => run('undo', file.changes)} />
      )}
      {run && undone && (
        <IconButton icon="redo-2" label={undoText.redoFile(file)} onClick={() => run('redo', file.changes)} />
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
        {(path) => <div key={path}>{reveal(path)}</div>}
      </Paged>
    </Remark>
  );
}
