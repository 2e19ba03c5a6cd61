import type { Tool } from '../tools/tool';
import type { Vault } from '../vault/vault';

/**
 * For a tool that returns `edits` and looks at files only through the vault that it is made with. Its calls are then
 * planned after the earlier ones of their reply, and share their card.
 */
export const plansEdits = (vault: Vault, create: (vault: Vault) => Tool): Tool => ({
  ...create(vault),
  plannedOn: create,
});
