import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf } from '../../src/citations/fingerprint';
import { presentPath } from '../../src/citations/present';
import { openAgent } from '../support/agent';

const TEXT = '# Rent\nThe rent is 900 euros.\nIt is due in May.\n';
const readingOf = (path: string) => ({
  path,
  at: Date.now(),
  fingerprint: fingerprintOf(TEXT),
  passages: [{ path, text: 'The rent is 900 euros.', lines: [2, 2] as [number, number] }],
});

test.each([
  ['its new name', { 'Flat.md': `${TEXT}More.`, 'Quote.md': 'The rent is 900 euros.' }, 'Flat.md'],
  ['neither of two copies', { 'Flat.md': TEXT, 'Copy.md': TEXT }, 'Costs.md'],
  ['no private note', { 'Flat.md': `---\nprivate: true\n---\n${TEXT}` }, 'Costs.md'],
])('a citation of a note that was renamed before this device saw it leads to %s', async (_, files, path) => {
  const { services } = await openAgent(files);
  expect(await presentPath(services.vault, readingOf('Costs.md'))).toBe(path);
});

test('a note that this device saw deleted is not taken for its copy', async () => {
  const { services, root } = await openAgent({ 'Costs.md': TEXT, 'Copy.md': TEXT });
  const reading = readingOf('Costs.md');
  expect(await presentPath(services.vault, reading)).toBe('Costs.md');
  rmSync(join(root, 'Costs.md'));
  expect(await presentPath(services.vault, reading)).toBeNull();
});
