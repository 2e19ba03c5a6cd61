import { decide } from '../../src/permissions/decide';

function asksFor(acts: boolean, granted: string[] = []) {
  const state = { mode: 'ask', editRules: [], grants: new Set(granted), web: 'never' } as const;
  const decision = decide([{ kind: 'screen', acts }], state);
  if (decision.kind !== 'proceed') throw new Error('It was denied.');
  return decision.asks;
}

test.each([
  ['a look', 'further looks only', false, [0, 1]],
  ['a click', 'looking and acting', true, [0, 0]],
])('allowing %s for the turn covers %s', (_, __, acts, cards) => {
  const granted = asksFor(acts).flatMap(({ keys }) => keys);
  expect([asksFor(false, granted).length, asksFor(true, granted).length]).toEqual(cards);
});
