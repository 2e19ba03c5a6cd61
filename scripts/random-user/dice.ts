import { anyOf, seeded, type Random } from '../bench/large-vault';

/** The step cannot be taken as things stand. */
export class Impossible extends Error {}

export function need<T>(value: T | null | undefined | false): T {
  if (value === null || value === undefined || value === false) throw new Impossible();
  return value;
}

export class Dice {
  private readonly random: Random;

  constructor(seed: number) {
    this.random = seeded(Math.imul(seed, 0x9e3779b1));
  }

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  seed(): number {
    return this.below(2 ** 31);
  }

  pick<T>(items: readonly T[]): T {
    return need(anyOf(this.random, items));
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    let left = this.random() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return need(items.find((item) => (left -= weightOf(item)) < 0));
  }
}
