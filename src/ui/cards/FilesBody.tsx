import type { JSX } from 'preact';
import type { FileDiff } from '../../diff/changes';
import { cardText } from '../../i18n/cards';
import type { Card } from '../../permissions/approval';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { FileBlock, FileBody, hasBody } from '../diff/FileBlock';
import { ExactText } from './CardBody';
import { chosenFiles, SCOPES_NAMED } from './wording';

interface Selection {
  leftOut: ReadonlySet<string>;
  setLeftOut: (paths: ReadonlySet<string>) => void;
}

const FILES_AT_FIRST = 40;
/** With more files than this, each starts as one line. */
const FILES_SHOWN_OPEN = 3;

export function FilesBody({ card, ...selection }: Selection & { card: Extract<Card, { kind: 'files' }> }): JSX.Element {
  const chosen = chosenFiles(card.files);
  const rewrites = card.files.filter(({ follows }) => follows);
  const only = chosen.length === 1 ? chosen[0] : undefined;
  return (
    <>
      {chosen.length > 1 && <Batch files={chosen} {...selection} />}
      {only && hasBody(only) && (
        <div class="csl-file">
          <FileBody file={only} brief />
        </div>
      )}
      {rewrites.length > 0 && (
        <>
          <Remark icon="link">{cardText.linkRewrites()}</Remark>
          <div class="csl-files">
            <Paged items={rewrites} first={FILES_AT_FIRST}>
              {(file, index) => (
                <FileBlock key={index} file={file} brief startOpen={rewrites.length <= FILES_SHOWN_OPEN} />
              )}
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

function Batch({ files, leftOut, setLeftOut }: Selection & { files: FileDiff[] }): JSX.Element {
  const count = files.filter(({ path }) => !leftOut.has(path)).length;
  const toggle = (path: string): void => {
    const next = new Set(leftOut);
    if (!next.delete(path)) next.add(path);
    setLeftOut(next);
  };
  return (
    <>
      <label class="csl-select-all">
        <input
          type="checkbox"
          checked={count === files.length}
          onClick={() => setLeftOut(new Set(count === files.length ? files.map(({ path }) => path) : []))}
        />
        {cardText.selected({ count, total: files.length })}
      </label>
      <div class="csl-files">
        <Paged items={files} first={FILES_AT_FIRST}>
          {(file, index) => (
            <FileBlock
              key={index}
              file={file}
              brief
              startOpen={files.length <= FILES_SHOWN_OPEN || index === 0}
              leftOut={leftOut.has(file.path)}
              lead={
                <input
                  type="checkbox"
                  aria-label={cardText.include(file)}
                  checked={!leftOut.has(file.path)}
                  onClick={() => toggle(file.path)}
                />
              }
            />
          )}
        </Paged>
      </div>
    </>
  );
}
