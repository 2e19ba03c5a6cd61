import { createContext } from 'preact';
import { Listeners } from '../../platform/listeners';

/** What the links of a turn's replies tell its source graph. A file is named by every path that it had in the chat. */
export class TurnLinks {
  private readonly links = new Set<readonly string[]>();
  private readonly listeners = new Listeners();
  readonly subscribe = this.listeners.subscribe;
  pointed: readonly string[] = [];

  /** Returns the function that takes the citation back. */
  cite(paths: readonly string[]): () => void {
    this.links.add(paths);
    this.listeners.emit();
    return () => {
      this.links.delete(paths);
      this.listeners.emit();
    };
  }

  point(paths: readonly string[]): void {
    this.pointed = paths;
    this.listeners.emit();
  }

  get cited(): string[] {
    return [...new Set([...this.links].flat())];
  }
}

export const TurnLinksContext = createContext<TurnLinks | undefined>(undefined);
