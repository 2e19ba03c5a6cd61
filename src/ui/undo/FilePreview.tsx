import type { JSX } from 'preact';
import type { ChangeView } from '../../chat/view';
import { diffText } from '../../i18n/undo';
import { showErrors } from '../base/show-errors';
import { useLoaded } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { useServices } from '../context';
import { openFullDiff } from '../diff/diff-view';
import { describePath } from '../diff/FileBlock';
import { MarkdownDiff } from '../diff/MarkdownDiff';

/** The net effect of one file's changes. They can be two files' changes, where those have swapped names. */
export function FilePreview({ changes }: { changes: ChangeView[] }): JSX.Element {
  const { app, checkpoints } = useServices();
  const changeIds = changes.map(({ id }) => id);
  const at = changes.at(-1)?.at;
  const diffs = useLoaded(() => checkpoints.diff(changeIds), []);
  return (
    <>
      {diffs?.map((file) => (
        <div key={file.path} class="csl-file">
          <div class="csl-file-head">
            <span class="csl-file-name">{describePath(file)}</span>
            {!file.opaque && (
              <IconButton
                icon="file-diff"
                label={diffText.fullDiff()}
                onClick={() => showErrors(openFullDiff(app, { changeIds, path: file.path, at }))}
              />
            )}
          </div>
          <MarkdownDiff file={file} />
        </div>
      ))}
    </>
  );
}
