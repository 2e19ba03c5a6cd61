import { engineOf } from '../../../scripts/bench/engine-of';

const sections = (count: number, text: string) =>
  Array.from({ length: count }, (_, n) => `## Part ${n}\n\n${text}`).join('\n\n');

const passagesOf = async (text: string, query: string) =>
  (await engineOf([{ path: 'Manual.md', text }]).search(query, {})).hits[0]!.passages;

test('the best passage of a long note runs on to the answer, and ends with its section', async () => {
  const section = 'The kettle can be descaled.\n\nFirst unplug it.\n\nThen leave vinegar in it overnight.';
  const [best] = await passagesOf(`## Care\n\n${section}\n\n${sections(20, 'Nothing here.')}`, 'descale kettle');
  expect(best).toMatchObject({ text: section, lines: [3, 7] });
});

test('it stops short of a long section, and within a line that is cut', async () => {
  const rest = sections(20, 'Nothing here.');
  for (const filler of ['Wait a while.\n\n'.repeat(500), 'Wait a while. '.repeat(500)]) {
    const [best] = await passagesOf(`Descale the kettle.\n\n${filler}\n\n${rest}`, 'descale kettle');
    expect(best!.text.length).toBeLessThan(2000);
    expect(best!.text.split('\n')).toHaveLength(best!.lines![1]);
  }
});

test('a paragraph of a long note is found under the heading that names its subject', async () => {
  const kettle = `## Kettle\n\n${'It is steel. '.repeat(65)}\n\n${'It is grey. '.repeat(70)}\n\nThe warranty is five years.`;
  const [best] = await passagesOf(`${sections(20, 'The warranty is one year.')}\n\n${kettle}`, 'kettle warranty');
  expect(best!.text).toBe('The warranty is five years.');
});

test('a note like another shows its text before its properties', async () => {
  const engine = engineOf([
    { path: 'a.md', text: 'Sourdough with rye.' },
    { path: 'b.md', text: '---\ntags: [sourdough, rye]\n---\nIt rose well.' },
    { path: 'c.md', text: 'Zebras.' },
  ]);
  expect((await engine.search('', { like: 'a.md' })).hits[0]!.passages[0]!.text).toBe('It rose well.');
});
