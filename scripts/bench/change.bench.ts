/** How changes grow: the time at ten times the input, against ten times the time at the usual size. */
import { diffTexts } from '../../src/diff/diff';
import { changedWords } from '../../src/diff/words';
import { applyReplacement } from '../../src/files/text-edit';
import { undoParts } from '../../src/merge/merge';
import { growthSuite, typicalMs } from './benchmark';
import { largeVault } from './large-vault';

const USUAL_LENGTH = 100_000;

const prose = (scale: number): string =>
  Array.from(largeVault(100 * scale), ({ text }) => text)
    .join('\n')
    .slice(0, USUAL_LENGTH * scale);

export default growthSuite({
  'growth-edit'(scale) {
    const text = prose(scale).replaceAll('\n', '\r\n');
    return typicalMs(() => applyReplacement(text, { old_text: ' the ', new_text: '\nthe ', replace_all: true }));
  },
  'growth-diff'(scale) {
    const text = prose(scale);
    return typicalMs(() => diffTexts(text, text.replaceAll(' the ', ' THE ')));
  },
  'growth-diff-line'(scale) {
    const line = prose(5 * scale).replace(/\s+/g, ' ');
    return typicalMs(() => changedWords(`cat ${line} fox`, `dog ${line} hen`));
  },
  'growth-merge'(scale) {
    const before = prose(scale);
    const after = before.replaceAll(' the ', ' THE ');
    return typicalMs(() => undoParts('a.md', before, after, after.replaceAll(' of ', ' OF ')));
  },
});
