import { PARTS, readPairs } from '../../scripts/bench/claims/cited-sentences';
import { missingFrom } from '../../src/claims/check';
import { describeWithData } from '../support/shared-data';

describeWithData('data/personal', 'model-labelled sentences that cite real vaults', () => {
  test.each(PARTS)('of the %s part, 90%% of the altered ones are marked and at most 3%% of the others', (part) => {
    const pairs = readPairs(part);
    const share = (kind: 'faithful' | 'altered') =>
      pairs.filter((pair) => missingFrom(pair[kind], pair.sources).length > 0).length / pairs.length;
    expect(share('altered')).toBeGreaterThanOrEqual(0.9);
    expect(share('faithful')).toBeLessThanOrEqual(0.03);
  });
});
