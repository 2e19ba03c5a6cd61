export class Listeners<Args extends unknown[] = []> {
  private readonly all = new Set<(...args: Args) => void>();

  /** Returns the function that removes the listener. */
  readonly subscribe = (listener: (...args: Args) => void): (() => void) => {
    this.all.add(listener);
    return () => void this.all.delete(listener);
  };

  emit(...args: Args): void {
    for (const listener of [...this.all]) listener(...args);
  }
}
