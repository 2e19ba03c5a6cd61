import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Dice } from '../../scripts/random-user/dice';
import { describeWithData, sharedPath } from '../support/shared-data';
import { tempVault } from '../support/temp-vault';
import { trial } from './random-edits';

const ARCHIVES = ['vaults/kepano', 'vaults/tasks-docs', 'personal/nishio/vault', 'personal/vault-of-knowledge/vault'];
const FIRST_SEED = Number(process.env.ANCHOR_SEED ?? 1_000_000);

const notesIn = (root: string) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => readFileSync(join(root, name), 'utf8'))
    .filter((text) => /[\p{L}\p{N}]/u.test(text));

function expectAnchorsToHold(vaults: string[][], count: number) {
  const tally = { found: 0, missed: 0, changed: 0, pasted: 0, wrong: 0 };
  const wrong = [];
  for (let n = 0; n < count; n++) {
    const { outcome, detail } = trial(vaults[n % vaults.length]!, new Dice(FIRST_SEED + n));
    tally[outcome]++;
    if (outcome === 'wrong') wrong.push(detail);
  }
  if (process.env.ANCHOR_TRIALS) process.stdout.write(`${JSON.stringify(tally)}\n`);
  expect(wrong.slice(0, 1)).toEqual([]);
  expect(tally.found / (tally.found + tally.missed)).toBeGreaterThanOrEqual(0.99);
  expect(Math.min(tally.found, tally.changed)).toBeGreaterThan(count / 5);
}

test('after random edits of the sample vault, a passage is found and no other text is', () =>
  expectAnchorsToHold([notesIn(join(__dirname, '../../scripts/preview/sample-vault'))], 2000));

describeWithData('data/personal', 'real vaults', () => {
  test('after random edits, a passage is found and no other text is', () => {
    const vaults = ARCHIVES.map((name) => {
      const root = tempVault({});
      execFileSync('tar', ['xzf', sharedPath(`data/${name}.tar.gz`), '-C', root]);
      return notesIn(root);
    });
    expectAnchorsToHold(vaults, Number(process.env.ANCHOR_TRIALS ?? 10_000));
  }, 300_000);
});
