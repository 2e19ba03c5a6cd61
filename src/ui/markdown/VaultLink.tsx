import type { ComponentChildren, VNode } from 'preact';

interface Props {
  class: string;
  title: string;
  'aria-describedby'?: string;
  onOpen: (event: MouseEvent | KeyboardEvent) => void;
  onMouseEnter?: (event: MouseEvent) => void;
  onMouseLeave?: () => void;
  onFocus?: (event: FocusEvent) => void;
  onBlur?: () => void;
  children: ComponentChildren;
}

/** It has no address, so nothing but `onOpen` can follow it: Obsidian would create a note that has since gone. */
export function VaultLink({ onOpen, class: kind, ...rest }: Props): VNode {
  return (
    <span
      {...rest}
      class={`csl-ref ${kind}`}
      role="link"
      tabIndex={0}
      onClick={onOpen}
      onAuxClick={(event) => event.button === 1 && onOpen(event)}
      onKeyDown={(event) => event.key === 'Enter' && onOpen(event)}
    />
  );
}
