import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { cardText } from '../../i18n/cards';
import type { CardFile, CardHunk, Review } from '../../permissions/review';
import { escapeInvisible } from '../base/escape-invisible';
import { formatCount } from '../base/format';
import { Paged } from '../base/Paged';
import { Diff } from '../diff/Diff';
import { FileBody } from '../diff/FileBlock';
import { type LoadVersions, Rendered } from '../diff/Rendered';
import { isProse } from '../diff/rows';

const HUNKS_AT_FIRST = 20;
const CONTENTS_AT_FIRST = 10;

/** What happens to one file, with a checkbox for each part that can be left out by itself. */
export function FileChanges({ file, review }: { file: CardFile; review: Review }): JSX.Element {
  if (file.contents) return <Contents folder={file.path} paths={file.contents} />;
  const changes = file.hunks.filter(({ change }) => change !== undefined);
  if (changes.length === 0) return <FileBody file={file} brief />;
  // A last change that is unticked in the review tab can be ticked again here.
  const hasParts = changes.length > 1 || file.from !== undefined || changes.some(({ leftOut }) => leftOut);
  const versions: LoadVersions = () => {
    const texts = review.texts(file.id);
    return Promise.resolve(texts && { before: texts.before, after: texts.accepted });
  };
  return (
    <div class="csl-file-body">
      {file.kind === 'created' && <div class="csl-file-note">{cardText.newFile()}</div>}
      {file.from !== undefined && (
        <Tick
          label={cardText.moveTo()}
          leftOut={file.moveLeftOut}
          disabled={file.leftOut}
          include={(included) => review.includeMove(file.id, included)}
        />
      )}
      <Rendered file={file} versions={versions}>
        <Paged items={file.hunks} first={HUNKS_AT_FIRST}>
          {(hunk) => {
            const { change, leftOut, blocked } = hunk;
            return (
              <div key={`${change} ${hunk.oldStart}`} class={leftOut ? 'csl-hunk is-left-out' : 'csl-hunk'}>
                {change === undefined && <div class="csl-part">{cardText.linkUpdate()}</div>}
                {change !== undefined && hasParts && (
                  <Tick
                    label={(blocked ? cardText.changeBlocked : cardText.change)({ n: change })}
                    leftOut={leftOut && !blocked}
                    disabled={file.leftOut}
                    include={(included) => review.includeChange(file.id, change, included)}
                  />
                )}
                <HunkLines hunk={hunk} prose={isProse(file.path)} />
              </div>
            );
          }}
        </Paged>
      </Rendered>
    </div>
  );
}

/** Comparing words is slow, so it is not done again for a tick. */
function HunkLines({ hunk, prose }: { hunk: CardHunk; prose: boolean }): JSX.Element {
  const hunks = useMemo(() => [hunk], [hunk.lines.join('\n')]);
  return <Diff hunks={hunks} brief prose={prose} />;
}

interface TickProps {
  label: string;
  leftOut?: boolean;
  disabled?: boolean;
  include: (included: boolean) => void;
}

function Tick({ label, leftOut, disabled, include }: TickProps): JSX.Element {
  return (
    <label class="csl-part">
      <input
        type="checkbox"
        checked={!leftOut}
        disabled={disabled}
        onClick={({ currentTarget }) => include(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

function Contents({ folder, paths }: { folder: string; paths: string[] }): JSX.Element {
  return (
    <div class="csl-file-note">
      {cardText.folderContents({ count: formatCount(paths.length) })}
      <Paged items={paths} first={CONTENTS_AT_FIRST}>
        {(path) => (
          <div key={path} class="csl-folder-file">
            {escapeInvisible(path.slice(folder.length + 1))}
          </div>
        )}
      </Paged>
    </div>
  );
}
