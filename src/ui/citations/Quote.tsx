import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Source } from '../../citations/anchor';
import { attachmentName } from '../../citations/attached';
import { citationText } from '../../i18n/citations';
import { replies } from '../../i18n/replies';
import { labelOf } from '../markdown/references';
import { excerptOf } from './excerpt';
import type { Standing } from './standing';

interface Props {
  source: Source;
  claim: string;
  /** The most characters to show. */
  length: number;
  /** Undefined while it is looked up. */
  standing?: Standing;
}

/** A passage as the model was given it, with the sentence that supports the claim picked out. */
export function Quote({ source: { reading, anchors }, claim, length, standing }: Props): VNode {
  const [before, sentence, after] = useMemo(() => excerptOf(anchors, claim, length), [anchors, claim, length]);
  const path = standing && 'file' in standing ? standing.file.path : reading.path;
  const problem = { gone: replies.fileGone({ path }), changed: citationText.changed(), found: '', attached: '' };
  const name = attachmentName(path);
  return (
    <div class="csl-quote">
      <div class="csl-quote-place">
        {name
          ? citationText.attached({ name })
          : labelOf({ name: path, paths: [], subpath: anchors[0]?.subpath }, path)}
      </div>
      {standing && problem[standing.kind] && (
        <div class="csl-quote-problem">
          {problem[standing.kind]} {citationText.asItWas()}
        </div>
      )}
      <blockquote dir="auto">
        {before}
        {sentence && <mark>{sentence}</mark>}
        {after}
      </blockquote>
    </div>
  );
}
