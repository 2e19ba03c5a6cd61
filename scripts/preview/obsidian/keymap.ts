import type { KeymapContext, Modifier, PaneType } from 'obsidian';
import { isMacOS } from './platform';

type Listener = (event: KeyboardEvent, context: KeymapContext) => unknown;

interface KeyHandler {
  modifiers: string | null;
  key: string | null;
  listener: Listener;
}

const MODIFIERS = ['Alt', 'Ctrl', 'Meta', 'Shift'] as const;
const FLAGS = { Alt: 'altKey', Ctrl: 'ctrlKey', Meta: 'metaKey', Shift: 'shiftKey' } as const;
const physical = (modifier: Modifier): keyof typeof FLAGS =>
  modifier !== 'Mod' ? modifier : isMacOS() ? 'Meta' : 'Ctrl';

export class Scope {
  private readonly handlers: KeyHandler[] = [];

  constructor(private readonly parent?: Scope) {}

  register(modifiers: Modifier[] | null, key: string | null, listener: Listener): KeyHandler {
    const handler = { modifiers: modifiers && modifiers.map(physical).sort().join(), key, listener };
    this.handlers.push(handler);
    return handler;
  }

  /** A handler for a particular key ends the search, whatever it returns. */
  handleKey(event: KeyboardEvent, context: KeymapContext): unknown {
    for (const { modifiers, key, listener } of this.handlers) {
      if (modifiers !== null && modifiers !== context.modifiers) continue;
      if (key !== null && key.toLowerCase() !== context.key?.toLowerCase()) continue;
      const result = listener(event, context);
      if (result !== undefined || key !== null || modifiers !== null) return result;
    }
    return this.parent?.handleKey(event, context);
  }
}

/** Sees each key before the focused element does, also while an input method is composing. */
export class Keymap {
  private readonly stack: Scope[] = [];

  constructor(private readonly baseScope: () => Scope) {}

  static isModifier(event: MouseEvent | KeyboardEvent, modifier: Modifier): boolean {
    return event[FLAGS[physical(modifier)]];
  }

  static isModEvent(event?: MouseEvent | KeyboardEvent | null): PaneType | boolean {
    if (event && 'button' in event && event.button === 1) return 'tab';
    if (!event || !Keymap.isModifier(event, 'Mod')) return false;
    return !event.altKey ? 'tab' : event.shiftKey ? 'window' : 'split';
  }

  pushScope(scope: Scope): void {
    this.stack.push(scope);
  }
  popScope(scope: Scope): void {
    this.stack.remove(scope);
  }

  handle(event: KeyboardEvent): void {
    const modifiers = MODIFIERS.filter((modifier) => event[FLAGS[modifier]]).join();
    const scope = this.stack.at(-1) ?? this.baseScope();
    if (scope.handleKey(event, { modifiers, key: event.key, vkey: event.key }) !== false) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
