import fc from 'fast-check';
import MiniSearch from 'minisearch';
import { TextIndex } from '../../../src/search/engine/text-index';
import { BM25 } from '../../../src/search/engine/weights';

const { k, b, delta: d, boost } = BM25;
const WORDS = ['oak', 'elm', 'ash', 'fir', 'yew'];
const path = fc.constantFrom('p.md', 'q.md', 'r.md', 'oak.md');
const step = fc.oneof(
  fc.record({ path, words: fc.uniqueArray(fc.constantFrom(...WORDS), { minLength: 1 }) }),
  fc.record({ path }),
  fc.constant('restart' as const),
);

test('after any edits and restarts, scores are those of a plain MiniSearch given the same notes', () => {
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    let index = new TextIndex();
    const notes = new Map<string, string>();
    for (const next of steps) {
      if (next === 'restart') index = TextIndex.restore(index.snapshot());
      else if ('words' in next) {
        notes.set(next.path, next.words.join(' '));
        index.put(next.path, '', next.words.join(' '));
      } else {
        notes.delete(next.path);
        index.delete(next.path);
      }
    }
    const plain = new MiniSearch({ fields: ['text', 'title'] });
    plain.addAll([...notes].map(([id, text]) => ({ id, text, title: id.slice(0, -3) })));
    for (const word of WORDS) {
      const expected = plain
        .search(word, { boost, bm25: { k, b, d } })
        .map(({ id, score }) => [id, expect.closeTo(score, 8)]);
      const scores: Record<string, number> = {};
      index.score(
        word,
        (number, score) => (scores[index.pathOf(number)!] = (scores[index.pathOf(number)!] ?? 0) + score),
      );
      expect(scores).toEqual(Object.fromEntries(expected));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a word repeated thousands of times counts for its own note only', () => {
  const index = new TextIndex();
  index.put('a.md', '', 'oak '.repeat(5000));
  index.put('b.md', '', 'elm');
  expect(index.pathsWith('oak')).toEqual(['a.md']);
});
