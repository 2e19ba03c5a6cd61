import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Citation } from '../../chat/view';
import { unfinishedLinkLength } from '../../markdown/partial-links';
import { getOrSet } from '../../platform/collections';
import { showErrors } from '../base/show-errors';
import { findUnsourced, type Unsourced } from '../claims/unsourced';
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

const nodeOf = (block: Block): VNode => getOrSet(drawn, block, () => drawBlock(block.branch, block.lines));

/** Markdown as inert DOM: nothing in it runs, and nothing is fetched. */
export function Markdown({ text, streaming = false, citations = [], readings }: Props): VNode {
  const files = useFileNames(useServices().app);
  const [unsourced, setUnsourced] = useState<Unsourced[]>([]);
  const latest = useRef({ citations, readings, unsourced });
  latest.current = { citations, readings, unsourced };
  const scope = useMemo((): ReplyScope => {
    let names: FileNames | undefined;
    return {
      files: () => (names ??= withFilesRead(files(), latest.current.readings?.() ?? [])),
      readings: (until) => latest.current.readings?.(until),
      citation: (index) => latest.current.citations[index],
      unsourced: (index) => latest.current.unsourced[index],
    };
  }, [files]);
  // Only once the reply is whole, as a sentence may still get another citation.
  useEffect(() => {
    if (streaming || !readings) return;
    let wanted = true;
    const show = (found: Unsourced[]): void => {
      if (wanted && found.length + latest.current.unsourced.length > 0) setUnsourced(found);
    };
    showErrors(findUnsourced(text, scope).then(show));
    return () => void (wanted = false);
  }, [text, streaming, scope]);

  // A link that is still arriving would flash by as raw syntax.
  const unfinished = streaming ? unfinishedLinkLength(text.slice(-LONGEST_LINK)) : 0;
  const source = markCitations(text.slice(0, text.length - unfinished), citations, unsourced).replace(/\r\n?/g, '\n');
  const parsed = useRef<Parsed | undefined>(undefined);
  parsed.current = parseBlocks(source, parsed.current);

  return (
    <ReplyContext.Provider value={scope}>
      <div class="csl-markdown">{parsed.current.blocks.map(nodeOf)}</div>
    </ReplyContext.Provider>
  );
}
