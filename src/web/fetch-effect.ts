import type { FetchEffect } from '../permissions/effects';
import type { CallContext } from '../tools/tool';
import type { Checkpoints } from '../undo/checkpoints';
import { addressesIn, isRecordedNote } from '../undo/note-addresses';
import type { Vault } from '../vault/vault';
import { addressPrefix, spellingsOf } from './address';
import type { Web } from './web';

export interface AddressDeps {
  checkpoints: Pick<Checkpoints, 'countNotesWithAddress'>;
  system: { web: Web };
  vault: Vault;
}

/** Whether more notes hold the address than the agent wrote it into. Counting needs no record of which notes those are. */
async function isInUserNote({ checkpoints, vault }: AddressDeps, url: string): Promise<boolean> {
  const notes: { isLearning: boolean; addresses: Set<string> }[] = [];
  for (const path of (await vault.notesContaining(addressPrefix(url))).filter(isRecordedNote)) {
    const addresses = addressesIn(new TextDecoder().decode(await vault.read(path)));
    notes.push({ isLearning: (await vault.locate(path)).zone === 'learnings', addresses });
  }
  for (const spelling of new Set([url, addressPrefix(url)])) {
    const holders = notes.filter(({ addresses }) => addresses.has(spelling));
    // Learnings are the agent's own words, also those from another device.
    if (holders.every(({ isLearning }) => isLearning)) continue;
    if (holders.length > (await checkpoints.countNotesWithAddress(spelling))) return true;
  }
  return false;
}

async function isUserSupplied(deps: AddressDeps, spellings: string[], context: CallContext): Promise<boolean> {
  if (spellings.some((spelling) => context.userWrote(spelling))) return true;
  for (const spelling of spellings) if (await isInUserNote(deps, spelling).catch(() => false)) return true;
  return false;
}

/** Judges an address, as it was written, without touching the network. */
export async function fetchEffect(deps: AddressDeps, address: string, context: CallContext): Promise<FetchEffect> {
  const { href, host } = new URL(address);
  return {
    kind: 'fetch',
    url: href,
    host,
    userSupplied: await isUserSupplied(deps, spellingsOf(address), context),
    local: await deps.system.web.isLocal(href),
  };
}

export function webAddress(text: string, base?: URL): URL | null {
  const url = URL.canParse(text, base) ? new URL(text, base) : null;
  return url && /^https?:$/.test(url.protocol) ? url : null;
}
