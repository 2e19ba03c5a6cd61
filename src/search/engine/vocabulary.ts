/** Terms by number, as one string and a hash table. A Map of a million strings takes long to load and to collect. */
export interface Vocabulary {
  text: string;
  /** Term number n runs from `bounds[n]` up to `bounds[n + 1]`. */
  bounds: Uint32Array;
  /** Open addressing: each slot holds a term's number plus 1, or 0. The length is a power of two. */
  slots: Uint32Array;
}

function firstSlot(term: string, slots: Uint32Array): number {
  let hash = 0;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ (hash >>> 13) ^ term.charCodeAt(at), 0x5bd1e995);
  return (hash ^ (hash >>> 15)) & (slots.length - 1);
}

export function vocabularyOf(terms: readonly string[]): Vocabulary {
  const bounds = new Uint32Array(terms.length + 1);
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * terms.length + 1)));
  terms.forEach((term, number) => {
    bounds[number + 1] = (bounds[number] ?? 0) + term.length;
    let slot = firstSlot(term, slots);
    while (slots[slot]) slot = (slot + 1) % slots.length;
    slots[slot] = number + 1;
  });
  return { text: terms.join(''), bounds, slots };
}

export const termAt = ({ text, bounds }: Vocabulary, number: number): string =>
  text.slice(bounds[number], bounds[number + 1]);

export function numberOf(vocabulary: Vocabulary, term: string): number | undefined {
  const { slots } = vocabulary;
  for (let slot = firstSlot(term, slots), held; (held = slots[slot]); slot = (slot + 1) % slots.length) {
    if (termAt(vocabulary, held - 1) === term) return held - 1;
  }
  return undefined;
}
