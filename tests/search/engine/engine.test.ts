import { engineOf } from '../../../scripts/bench/engine-of';
import { largeVault, sentenceQueries } from '../../../scripts/bench/large-vault';

test('in a generated vault a sentence leads to its note, and every related note hangs on a direct match', async () => {
  const notes = [...largeVault(1500)];
  const engine = engineOf(notes);
  for (const { query, path } of sentenceQueries(notes, 20)) {
    const { hits, graph } = await engine.search(query, {});
    expect(hits[0]!.path).toBe(path);
    const matchOf = (id: string) => graph.nodes.find((node) => node.id === id)?.why.match;
    for (const { why } of graph.nodes) if (why.match === 'related') expect(matchOf(why.via)).toBe('direct');
    for (const { from, to } of graph.edges) expect([matchOf(from), matchOf(to)]).not.toContain(undefined);
  }
});

describe('among thousands of notes that hold the same common words', () => {
  const words = ['oak', 'elm', 'ash', 'fir'];
  const notes = Array.from({ length: 4000 }, (_, n) => ({
    path: `${n < 3990 ? 'many' : 'few'}/n${n}.md`,
    text: words.filter((_, at) => at !== n % 4).join(' and '),
  }));
  const engine = engineOf([...notes, { path: 'all.md', text: `fir oak, ash and elm. ${'Padding. '.repeat(3)}` }]);
  const paths = async (query: string, filter = {}) =>
    (await engine.search(query, { filter })).hits.map(({ path }) => path);

  test('the one note that holds them all comes first', async () => {
    expect((await paths(words.join(' ')))[0]).toBe('all.md');
  });

  test('a filter finds its few', async () => {
    expect(await paths(words.join(' '), { folder: 'few' })).toEqual(Array(10).fill(expect.stringMatching(/^few\//)));
  });

  test('a phrase that could not be checked everywhere is not reported as absent', async () => {
    expect(await engine.search('"elm oak"', {})).toMatchObject({ hits: [], phrases: 'unchecked' });
  });
});
