import type { JSX } from 'preact';
import { meaningText } from '../../i18n/meaning';
import { threadText } from '../../i18n/thread';
import { plainExcerpt } from '../../markdown/partial-links';
import { folderOf, titleOf } from '../../paths';
import type { Found } from '../../search/search';
import { FileLink } from '../base/Link';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';

const EXCERPT_LENGTH = 400;

/** The answer when there is no model: what search found, best first. */
export function Passages({ found: { hits, graph, partial } }: { found: Found }): JSX.Element {
  const isByMeaning = (path: string): boolean =>
    graph.nodes.some(({ id, why }) => id === path && why.match === 'direct' && why.meaning);
  return (
    <div class="csl-passages">
      <Remark>{threadText.noModel()}</Remark>
      {hits.length === 0 && <p>{threadText.noPassages()}</p>}
      <Paged items={hits} first={5}>
        {({ path, passages: [best] }) => (
          <div key={path} class="csl-passage">
            <div>
              <FileLink at={best ?? { path }}>{titleOf(path)}</FileLink>{' '}
              <small>{[folderOf(path), isByMeaning(path) && meaningText.found()].filter(Boolean).join(' · ')}</small>
            </div>
            {best && <blockquote dir="auto">{plainExcerpt(best.text.slice(0, EXCERPT_LENGTH))}</blockquote>}
          </div>
        )}
      </Paged>
      {partial && <Remark tone="warning">{threadText.partial(partial)}</Remark>}
    </div>
  );
}
