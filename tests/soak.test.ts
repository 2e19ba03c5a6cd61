import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateAmong } from '../scripts/soak/disk';
import { soak } from '../scripts/soak/soak';
import { tempVault } from './support/temp-vault';

test('a short soak run damages no note, loses no message and sends nothing malformed', async () => {
  const tally = await soak({ turns: 12, seed: 3 });
  expect(Object.keys(tally)).toEqual(expect.arrayContaining(['turns done', 'turns killed', 'turns stopped']));
}, 300_000);

test.each(['chat', 'responses'])(
  'nor does one in the %s API',
  async (api) => {
    expect(await soak({ turns: 4, seed: 3, api })).toHaveProperty('turns done');
  },
  300_000,
);

test('the soak run notices half a change', () => {
  const [before, after] = [
    { 'a.md': '[[b]]', 'b.md': '' },
    { 'a.md': '[[c]]', 'c.md': '' },
  ];
  const root = tempVault(before);
  expect(stateAmong(root, [after, before])).toBe(before);
  writeFileSync(join(root, 'a.md'), '[[c]]');
  expect(() => stateAmong(root, [after, before])).toThrow('damaged');
});
