import { openVault } from '../support/open-vault';
import { withoutPrivateNames } from '../../src/privacy/mentions';

test.each([
  ['[[Safe]] and [[Safe harbour]]', '(name withheld) and [[Safe harbour]]'],
  ['![[Safe#Code|the code]]', '!(name withheld)'],
  ['[[Diary/May]] in Diary/ is Safe', '(name withheld) in (name withheld) is Safe'],
])('%s is sent as %s', async (text, expected) => {
  const { vault } = await openVault({
    'Safe.md': '---\nprivate: true\n---\n',
    'Safe harbour.md': '',
    'Diary/May.md': '',
  });
  const picked = {
    '[[Safe]]': 'Safe.md',
    '[[Safe harbour]]': 'Safe harbour.md',
    'Diary/': 'Diary',
    '[[Diary/May]]': 'Diary/May.md',
  };
  const mentions = Object.entries(picked).map(([name, path]) => ({ text: name, path, at: Date.now() }));
  expect(await withoutPrivateNames(vault, { text, mentions })).toBe(expected);
});
