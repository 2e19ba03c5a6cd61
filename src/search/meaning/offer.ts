import { wordsOf } from '../../text/words';
import type { Found } from '../search';

/** A match by words holds more than this share of the query. */
const MIN_COVERAGE = 0.5;

/** Whether search by meaning could have helped: no note held most of the words that carry the query's sense. */
export function wordsFellShort(query: string, { graph, phrases, partial, like }: Found): boolean {
  const asked = wordsOf(query).filter(({ stop, script, text }) => !stop && script !== 'break' && !/[ぁ-ん]/.test(text));
  if (phrases || partial || like || asked.length === 0) return false;
  return graph.nodes.every(({ why }) => {
    const held = new Set(why.match === 'direct' ? wordsOf(why.terms.join(' ')).map(({ term }) => term) : []);
    return asked.filter(({ term }) => held.has(term)).length <= MIN_COVERAGE * asked.length;
  });
}
