import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { popupPosition } from './popup-position';
import { showErrors } from './show-errors';
import { useId } from './hooks';
import { Icon } from './Icon';

export interface MenuEntry {
  icon: string;
  label: string;
  hint?: string;
  current?: boolean;
  warning?: boolean;
  choose: () => unknown;
}

interface MenuButtonProps {
  label: string;
  class: string;
  /** Asked each time the menu opens. */
  entries: () => MenuEntry[] | Promise<MenuEntry[]>;
  children: ComponentChildren;
}

/** Obsidian's own menus have no roles for screen readers and no room for a hint. */
export function MenuButton({ label, class: className, entries, children }: MenuButtonProps): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  const [shown, setShown] = useState<MenuEntry[] | null>(null);
  const toggle = async (): Promise<void> => setShown(shown ? null : await entries());
  return (
    <>
      <button
        ref={button}
        type="button"
        class={className}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={shown !== null}
        onClick={() => showErrors(toggle())}
      >
        {children}
      </button>
      {shown && button.current && <Menu anchor={button.current} entries={shown} close={() => setShown(null)} />}
    </>
  );
}

const MARGIN = 6;

interface MenuProps {
  anchor: HTMLElement;
  entries: MenuEntry[];
  close: () => void;
}

function Menu({ anchor, entries, close }: MenuProps): JSX.Element {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLElement[] => [...(menu.current?.querySelectorAll('button') ?? [])];
  useLayoutEffect(() => {
    if (!menu.current) return;
    // The top layer escapes the clipping of the thread and of the sidebar.
    menu.current.showPopover();
    const { left, top } = popupPosition(menu.current, anchor, MARGIN);
    menu.current.setCssProps({ '--csl-top': top, '--csl-left': left });
    const current = entries.findIndex((entry) => entry.current);
    buttons()[Math.max(0, current)]?.focus();
  }, []);

  const leave = (): void => {
    anchor.focus();
    close();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = buttons().findIndex((button) => button === event.target);
    const to = { ArrowDown: (at + 1) % entries.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) buttons().at(to)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') leave();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget !== anchor && !menu.current?.contains(relatedTarget as Node | null)) close();
  };

  return (
    <div
      ref={menu}
      popover="manual"
      class="csl-menu"
      role="menu"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onFocusOut={onFocusOut}
    >
      {entries.map(({ icon, label, hint, current, warning, choose }, index) => (
        <button
          key={label}
          type="button"
          role="menuitem"
          class={`csl-plain csl-menu-item${warning ? ' is-warning' : ''}`}
          aria-labelledby={`${id}-${index}`}
          aria-describedby={hint && `${id}-${index}-hint`}
          aria-current={current}
          onClick={() => {
            leave();
            showErrors(Promise.resolve(choose()));
          }}
        >
          <Icon name={icon} />
          <span class="csl-menu-text">
            <span id={`${id}-${index}`}>{label}</span>
            {hint && <small id={`${id}-${index}-hint`}>{hint}</small>}
          </span>
          {current && <Icon name="check" />}
        </button>
      ))}
    </div>
  );
}
