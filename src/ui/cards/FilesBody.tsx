import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { cardText } from '../../i18n/cards';
import type { Card } from '../../permissions/approval';
import type { CardFile, Review } from '../../permissions/review';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { FileBlock, hasBody } from '../diff/FileBlock';
import { ExactText } from './CardBody';
import { FileChanges } from './FileChanges';
import { chosenFiles, SCOPES_NAMED } from './wording';

const FILES_AT_FIRST = 40;
/** With more files than this, each starts as one line. */
const FILES_SHOWN_OPEN = 3;

export function FilesBody({ card, review }: { card: Extract<Card, { kind: 'files' }>; review: Review }): JSX.Element {
  const chosen = chosenFiles(card.files);
  const rewrites = card.files.filter(({ follows }) => follows);
  return (
    <>
      {card.overlaps && <Remark icon="pencil">{cardText.overlaps()}</Remark>}
      {card.unmended?.[0] !== undefined && (
        <Remark tone="warning" icon="unlink">
          {cardText.unmended()}
          <ExactText text={card.unmended.join('\n')} />
        </Remark>
      )}
      {chosen.length > 1 && <SelectAll files={chosen} review={review} />}
      <div class="csl-files">
        <Paged items={chosen} first={FILES_AT_FIRST}>
          {(file, index) => (
            <Row
              key={file.id}
              file={file}
              review={review}
              startOpen={chosen.length <= FILES_SHOWN_OPEN || index === 0}
            />
          )}
        </Paged>
      </div>
      {rewrites.length > 0 && (
        <>
          <Remark icon="link">{cardText.linkRewrites()}</Remark>
          <div class="csl-files">
            <Paged items={rewrites} first={FILES_AT_FIRST}>
              {(file) => <FileBlock key={file.id} file={file} brief startOpen={rewrites.length <= FILES_SHOWN_OPEN} />}
            </Paged>
          </div>
        </>
      )}
      {card.scopes.length > SCOPES_NAMED && (
        <Remark>
          {cardText.savedScopes()}
          <ExactText text={card.scopes.join('\n')} />
        </Remark>
      )}
    </>
  );
}

function SelectAll({ files, review }: { files: CardFile[]; review: Review }): JSX.Element {
  const count = files.filter(({ leftOut }) => !leftOut).length;
  const ids = files.map(({ id }) => id);
  return (
    <label class="csl-select-all">
      <input
        type="checkbox"
        checked={count === files.length}
        onClick={({ currentTarget }) => review.includeFiles(ids, currentTarget.checked)}
      />
      {cardText.selected({ count, total: files.length })}
    </label>
  );
}

interface RowProps {
  file: CardFile;
  review: Review;
  startOpen: boolean;
}

const Row = memo(function Row({ file, review, startOpen }: RowProps): JSX.Element {
  const include = (
    <input
      type="checkbox"
      aria-label={cardText.include({ path: file.from === undefined ? file.path : `${file.from} → ${file.path}` })}
      checked={!file.leftOut}
      onClick={({ currentTarget }) => review.includeFiles([file.id], currentTarget.checked)}
    />
  );
  return (
    <>
      <FileBlock
        file={file}
        startOpen={startOpen}
        leftOut={file.leftOut}
        lead={include}
        body={hasBody(file) && <FileChanges file={file} review={review} />}
      />
      {file.blocked && <Remark tone="warning">{cardText.blocked()}</Remark>}
      {file.partlyBlocked && <Remark tone="warning">{cardText.partlyBlocked()}</Remark>}
    </>
  );
});
