import { setIcon } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

export function Icon({ name }: { name: string }): JSX.Element {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current) setIcon(element.current, name);
  }, [name]);
  return <span ref={element} class="csl-icon" aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  /** The accessible name, which Obsidian also shows as the tooltip. */
  label: string;
  disabled?: boolean;
  expanded?: boolean;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon, label, disabled, expanded, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="clickable-icon csl-icon-button"
      aria-label={label}
      aria-expanded={expanded}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
