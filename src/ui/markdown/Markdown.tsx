import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Citation } from '../../chat/view';
import { unfinishedLinkLength } from '../../markdown/partial-links';
import { useServices } from '../context';
import { type Block, type Parsed, parseBlocks } from './blocks';
import { markCitations } from './citation-marks';
import { drawBlock } from './draw-block';
import type { FileNames } from './file-names';
import { useFileNames } from './live-files';
import { withFilesRead } from './references';
import { ReplyContext, type ReplyScope } from './reply-context';

interface Props {
  text: string;
  streaming?: boolean;
  citations?: readonly Citation[];
  /** What the model was given. Without it, no link is marked as unread or narrowed to a passage. */
  readings?: ReplyScope['readings'];
}

const LONGEST_LINK = 400;

/** Preact skips an identical vnode, so finished blocks are not rendered again while a reply streams. */
const drawn = new WeakMap<Block, VNode>();

function nodeOf(block: Block): VNode {
  const node = drawn.get(block) ?? drawBlock(block.branch, block.lines);
  drawn.set(block, node);
  return node;
}

/** Markdown as inert DOM: nothing in it runs, and nothing is fetched. */
export function Markdown({ text, streaming = false, citations = [], readings }: Props): VNode {
  const files = useFileNames(useServices().app);
  const latest = useRef({ citations, readings });
  latest.current = { citations, readings };
  const scope = useMemo((): ReplyScope => {
    let names: FileNames | undefined;
    return {
      files: () => (names ??= withFilesRead(files(), latest.current.readings?.() ?? [])),
      readings: (until) => latest.current.readings?.(until),
      citation: (index) => latest.current.citations[index],
    };
  }, [files]);

  // A link that is still arriving would flash by as raw syntax.
  const unfinished = streaming ? unfinishedLinkLength(text.slice(-LONGEST_LINK)) : 0;
  const source = markCitations(text.slice(0, text.length - unfinished), citations).replace(/\r\n?/g, '\n');
  const parsed = useRef<Parsed | undefined>(undefined);
  parsed.current = parseBlocks(source, parsed.current);

  return (
    <ReplyContext.Provider value={scope}>
      <div class="csl-markdown">{parsed.current.blocks.map(nodeOf)}</div>
    </ReplyContext.Provider>
  );
}
