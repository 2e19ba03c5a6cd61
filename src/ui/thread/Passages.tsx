import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { readingsFound } from '../../chat/readings';
import type { ThreadItem } from '../../chat/view';
import { sourceFound } from '../../citations/cited';
import { meaningText } from '../../i18n/meaning';
import { threadText } from '../../i18n/thread';
import { passagePreview } from '../../markdown/passage-preview';
import { folderOf, titleOf } from '../../paths';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { SourceLink } from '../citations/SourceLink';

/** The answer when there is no model: what search found, best first. */
export function Passages({ item }: { item: Extract<ThreadItem, { kind: 'passages' }> }): JSX.Element {
  const { hits, graph, partial } = item.found;
  const readings = useMemo(() => readingsFound(item), [item]);
  const isByMeaning = (path: string): boolean =>
    graph.nodes.some(({ id, why }) => id === path && why.match === 'direct' && why.meaning);
  return (
    <div class="csl-passages">
      <Remark>{threadText.noModel()}</Remark>
      {hits.length === 0 && <p>{threadText.noPassages()}</p>}
      <Paged items={readings} first={5}>
        {(reading) => {
          const {
            path,
            passages: [best],
          } = reading;
          return (
            <div key={path} class="csl-passage">
              <div>
                <SourceLink reading={reading} sourceFor={() => sourceFound(reading)}>
                  {titleOf(path)}
                </SourceLink>{' '}
                <small>{[folderOf(path), isByMeaning(path) && meaningText.found()].filter(Boolean).join(' · ')}</small>
              </div>
              {best && <blockquote dir="auto">{passagePreview(best)}</blockquote>}
            </div>
          );
        }}
      </Paged>
      {partial && <Remark tone="warning">{threadText.partial(partial)}</Remark>}
    </div>
  );
}
