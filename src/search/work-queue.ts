/** Paths that wait for one kind of work. A path still counts as waiting while it is being worked on. */
export class WorkQueue {
  private readonly waiting = new Set<string>();
  private taken: string[] = [];

  get size(): number {
    return this.waiting.size + this.taken.length;
  }

  add(path: string): void {
    this.waiting.add(path);
  }

  /** Works on the oldest paths, up to a total `cost` of 1, and tells whether there were any. */
  async work(cost: number | ((path: string) => number), handle: (paths: string[]) => Promise<void>): Promise<boolean> {
    let total = 0;
    for (const path of this.waiting) {
      total += typeof cost === 'number' ? cost : cost(path);
      if (total > 1 && this.taken.length > 0) break;
      this.waiting.delete(path);
      this.taken.push(path);
    }
    if (this.taken.length === 0) return false;
    try {
      await handle(this.taken);
    } catch (error) {
      for (const path of this.taken) this.waiting.add(path);
      throw error;
    } finally {
      this.taken = [];
    }
    return true;
  }
}
