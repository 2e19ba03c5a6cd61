import { review } from '../../learnings/review';
import { asVaultPath } from '../../paths';
import type { Vault } from '../../vault/vault';
import type { Found } from '../search';

/** Flags the learnings among the hits whose source has changed, as recall does. */
export async function withChangedSources(vault: Vault, found: Found): Promise<Found> {
  const places = await vault.locateAll(found.hits.map(({ path }) => asVaultPath(path)));
  const hits = found.hits.map(async (hit, at) =>
    places[at]?.zone === 'learnings' ? { ...hit, sourceChanged: (await review(vault, hit.path))?.sourceChanged } : hit,
  );
  return { ...found, hits: await Promise.all(hits) };
}
