import { finishRenderMath, loadMathJax, renderMath } from 'obsidian';
import type { VNode } from 'preact';
import { useCallback } from 'preact/hooks';
import { inertTex } from './inert-tex';
import { useDrawing } from './use-drawing';

const isDisplay = (source: string): boolean => /^(\$\$|\\\[)/.test(source);

async function typeset(source: string): Promise<HTMLElement | undefined> {
  const delimiter = /^\$(?!\$)/.test(source) ? 1 : 2;
  const tex = inertTex(source.slice(delimiter, -delimiter));
  if (tex === undefined) return undefined;
  await loadMathJax();
  const formula = renderMath(tex, isDisplay(source));
  void finishRenderMath();
  return formula.querySelector('mjx-merror') ? undefined : formula;
}

/** `source` includes its delimiters. */
export function Formula({ source }: { source: string }): VNode {
  const formula = useDrawing(source, typeset);
  const hold = useCallback((box: HTMLElement | null) => box?.replaceChildren(formula ?? ''), [formula]);
  const kind = isDisplay(source) ? 'csl-formula is-display' : 'csl-formula';
  if (!formula) return <span class={`${kind} is-source`}>{source}</span>;
  return <span key="drawn" ref={hold} class={kind} role="math" aria-label={source} />;
}
