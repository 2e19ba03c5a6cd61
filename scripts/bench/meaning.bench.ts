/** Search by meaning, with the real model, which is fetched once. */
import { messageOf } from '../../src/platform/errors';
import { fetchModel } from '../headless/downloads';
import type { Suite } from './benchmark';
import { INDEXED_VAULT, indexing } from './meaning/indexing';
import { inLargeVault } from './meaning/large';
import { hasData, recall, RECALL_NAMES } from './meaning/recall';
import { RECALL_VAULTS } from './recall-data';

const INDEXING = ['meaning-index', 'meaning-index-whole'];
const IN_LARGE_VAULT = ['meaning-query', 'meaning-long-task', 'meaning-vectors'];

export default {
  names: [...INDEXING, ...IN_LARGE_VAULT, ...RECALL_NAMES],
  async *run(wanted) {
    try {
      await fetchModel();
    } catch (error) {
      return console.error(`Skipped meaning-*: the model could not be fetched. ${messageOf(error)}`);
    }
    if (INDEXING.some(wanted) && hasData(RECALL_VAULTS, INDEXED_VAULT, 'meaning-index')) yield* await indexing();
    if (IN_LARGE_VAULT.some(wanted)) yield* await inLargeVault();
    yield* recall(wanted);
  },
} satisfies Suite;
