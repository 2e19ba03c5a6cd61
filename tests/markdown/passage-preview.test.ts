import { passagePreview } from '../../src/markdown/passage-preview';

test.each([
  ['- [x] Choose [[Bags|the bag]]\n- [ ] Post it\n* Rest ^rest', '☑ Choose the bag\n☐ Post it\n• Rest'],
  ['| Item | Cost |\n| --- | ---: |\n| **Tin** | -5 |', 'Item | Cost\nTin | -5'],
  ['loc:\n  - "[[Kyoto]]"\n  - "[[Japan]]"\ncover:\nrating: 7', 'loc: Kyoto, Japan · rating: 7'],
  ['# Gas\n\n## Supply\n> [!warning]- Narrow\n> - Ask first', 'Supply\nNarrow\n• Ask first'],
  ['![image](https://a.example/1)\n> 本文と[資料](https://a.example/2)\n![cut](https://a.exa', '本文と資料'],
])('%j is listed without its markup', (passage, shown) =>
  expect(passagePreview({ path: 'Shop/Gas.md', text: passage })).toBe(shown),
);
