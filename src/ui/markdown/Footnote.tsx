import type { VNode } from 'preact';

/** A footnote's mark, which leads to its text, or the label of that text, which leads back. */
export function Footnote({ name, isLabel = false }: { name: string; isLabel?: boolean }): VNode {
  const onClick = (event: MouseEvent): void => {
    event.preventDefault();
    const link = event.currentTarget as HTMLElement;
    const other = `.csl-footnote${isLabel ? ':not(.is-label)' : '.is-label'} > [data-name="${name.toLowerCase()}"]`;
    const target = link.closest('.csl-markdown')?.querySelector<HTMLElement>(other);
    target?.scrollIntoView({ block: 'center' });
    target?.focus({ preventScroll: true });
  };
  const link = (
    <a href="#" data-name={name.toLowerCase()} onClick={onClick}>
      [{name}]
    </a>
  );
  return isLabel ? <span class="csl-footnote is-label">{link}</span> : <sup class="csl-footnote">{link}</sup>;
}
