import { parseArgs } from 'node:util';
import { checkedApi } from '../preview/server/device';
import { soak } from './soak';

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { turns: { type: 'string' }, seed: { type: 'string' }, api: { type: 'string' } },
  });
  const [turns, seed] = [Number(values.turns ?? 500), Number(values.seed ?? 1)];
  if (![turns, seed].every((value) => Number.isInteger(value) && value > 0)) {
    throw new Error('--turns and --seed take whole numbers above 0.');
  }
  const tally = await soak({
    turns,
    seed,
    api: checkedApi(values.api, '--api'),
    onTurn: (turn) => turn % 25 === 0 && console.error(`${turn} / ${turns}`),
  });
  for (const event of Object.keys(tally).sort()) console.log(`${String(tally[event]).padStart(6)}  ${event}`);
  console.log('No note was damaged, no message lost and no request malformed. Undoing everything restored the vault.');
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
