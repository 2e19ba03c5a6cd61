import { passagePreview } from '../../src/ui/base/passage-preview';

test.each([
  ['- [x] Choose [[Bags|the bag]]\n- [ ] Post it\n* Rest ^rest', '☑ Choose the bag\n☐ Post it\n• Rest'],
  ['| Item | Cost |\n| --- | ---: |\n| **Tin** | -5 |', 'Item | Cost\nTin | -5'],
  ['loc:\n  - "[[Kyoto]]"\n  - "[[Japan]]"\ncover:\nrating: 7', 'loc: Kyoto, Japan · rating: 7'],
])('%j is listed without its markup', (passage, shown) => expect(passagePreview(passage)).toBe(shown));
