import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Chat, withChat } from '../../chat/chats';
import { sourceSearched } from '../../chat/readings';
import type { TurnView } from '../../chat/view';
import type { Source } from '../../citations/anchor';
import { citationText } from '../../i18n/citations';
import { sources } from '../../i18n/sources';
import { isEntity, type SourceGraph, type SourceNode } from '../../tools/sources';
import { useChanges } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { showErrors } from '../base/show-errors';
import { openSource } from '../citations/open-source';
import type { TurnLinks } from '../citations/turn-links';
import { useServices } from '../context';
import { openEntity } from '../markdown/open';
import { usePane } from '../pane/pane-context';
import type { Services } from '../services';
import { NodeList } from './NodeList';
import { pathTo, withDistinctLabels } from './nodes';
import { Picture } from './Picture';
import { GRAPH_VIEW, type GraphState } from './view-type';

const FOLDED_ITEM = 'consilience-sources-folded';

interface Props {
  graph: SourceGraph;
  /** Undefined in a tab whose chat is gone. Its nodes then open their files with no highlight. */
  turn: TurnView | undefined;
  cited: readonly string[];
  /** The paths of the file whose citation is pointed at. */
  pointed?: readonly string[];
  /** Undefined in a tab. */
  onExpand?: () => void;
}

/** What a turn's searches gave the model: as a 3D graph, and as a list for the keyboard and where there is no WebGL. */
function Sources({ graph: found, turn, cited, pointed = [], onExpand }: Props): VNode {
  const services = useServices();
  const { app } = services;
  const inTab = !onExpand;
  const graph = useMemo(() => withDistinctLabels(found), [found]);
  const [drawable, setDrawable] = useState(true);
  const [listed, setListed] = useState(inTab);
  const [folded, setFolded] = useState(() => !inTab && app.loadLocalStorage(FOLDED_ITEM) === true);
  const [highlighted, setHighlighted] = useState<string>();
  const citedIds = graph.nodes.flatMap(({ id }) => (cited.includes(id) ? id : []));
  const citation = graph.nodes.find(({ id }) => pointed.includes(id))?.id;

  const sourceOf = (id: string): Source => sourceSearched(turn, id);
  const open = (node: SourceNode, event: MouseEvent | KeyboardEvent): void =>
    showErrors(isEntity(node) ? openEntity(services, node.id) : openSource(services, sourceOf(node.id), '', event));
  // The other graphs on screen stay as they are, or the thread would move under the pointer.
  const fold = (): void => {
    app.saveLocalStorage(FOLDED_ITEM, folded ? null : true);
    setFolded(!folded);
  };

  const hasPicture = drawable && !folded;
  return (
    <section class={['csl-sources', inTab && 'is-tab', folded && 'is-folded'].filter(Boolean).join(' ')}>
      <header class="csl-sources-head">
        <div>
          <div class="csl-sources-title">{sources.title()}</div>
          <div>
            {sources.counts({
              items: sources.items({ count: graph.nodes.length }),
              edges: sources.edges({ count: graph.edges.length }),
            })}
          </div>
        </div>
        {hasPicture && (
          <IconButton icon="list" label={sources.list()} expanded={listed} onClick={() => setListed(!listed)} />
        )}
        {hasPicture && onExpand && <IconButton icon="maximize-2" label={sources.expand()} onClick={onExpand} />}
        {!inTab && (
          <IconButton
            key="fold"
            icon={folded ? 'chevron-down' : 'chevron-up'}
            label={folded ? citationText.unfold() : citationText.fold()}
            onClick={fold}
          />
        )}
      </header>
      {hasPicture && (
        <Picture
          graph={graph}
          emphasis={{ cited: citedIds, focus: citation ?? highlighted, pathOnly: citation !== undefined }}
          onOpen={open}
          onFail={() => setDrawable(false)}
        />
      )}
      {!folded && (
        <div class="csl-sources-legend">
          <span data-why="direct">{sources.direct()}</span>
          <span data-why="related">{sources.related()}</span>
          {citedIds.length > 0 && (
            <span data-why="none" class="is-cited">
              {citationText.cited()}
            </span>
          )}
        </div>
      )}
      {!folded && (listed || !drawable) && (
        <NodeList
          graph={graph}
          cited={citedIds}
          lit={pathTo(graph.nodes, citation)}
          sourceOf={sourceOf}
          onOpen={open}
          onPoint={setHighlighted}
        />
      )}
    </section>
  );
}

/** The graph under a turn's answer, which answers to the links in it. */
export function TurnSources({ graph, turn, links }: { graph: SourceGraph; turn: TurnView; links: TurnLinks }): VNode {
  const { app } = useServices();
  const { chat } = usePane();
  useChanges(links);
  const { cited, pointed } = links;
  const expand = (): void => {
    const state = { graph, cited, chatId: chat.id, turnId: turn.id } satisfies GraphState;
    showErrors(app.workspace.getLeaf('tab').setViewState({ type: GRAPH_VIEW, active: true, state }));
  };
  return <Sources graph={graph} turn={turn} cited={cited} pointed={pointed} onExpand={expand} />;
}

/** The passages are looked up in the chat, so that no text of a note is stored with the workspace. */
export async function loadGraphTab(
  { chats }: Services,
  { graph, cited = [], chatId, turnId }: GraphState,
): Promise<() => VNode> {
  const turnIn = (chat: Chat): TurnView | undefined => chat.view().turns.find(({ id }) => id === turnId);
  const turn = chatId === undefined ? undefined : await withChat(chats, chatId, turnIn).catch(() => undefined);
  return () => <Sources graph={graph} turn={turn} cited={cited} />;
}
