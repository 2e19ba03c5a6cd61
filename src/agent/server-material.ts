import type { Draft } from '../chat/draft';
import { isMentioned, withoutPrivateNames } from '../privacy/mentions';
import { startsWithSlash } from '../skills/arguments';
import type { FetchedOutput } from '../tools/tool';
import type { Turn } from './turn';

/** A server may repeat its arguments, so the notes named in them count as the prompt's sources. */
async function promptOf({ deps, signal }: Turn, draft: Draft): Promise<FetchedOutput[]> {
  // A command of the user's own wins.
  if (!startsWithSlash(draft.text) || (await deps.expandCommand(draft.text)) !== null) return [];
  const text = await withoutPrivateNames(deps.vault, draft);
  const prompt = await deps.readPrompt(text, signal);
  if (!prompt) return [];
  const mentions = (draft.mentions ?? []).filter((mention) => isMentioned(text, mention));
  const named = await Promise.all(mentions.map(async ({ path, at }) => (await deps.vault.follow(path, at)) ?? path));
  return [{ ...prompt, sources: [...(prompt.sources ?? []), ...named] }];
}

/** The resources and the prompt that a message asks of MCP servers. */
export async function serverMaterial(turn: Turn, draft: Draft): Promise<FetchedOutput[]> {
  const resources = draft.attachments.flatMap((one) =>
    one.kind === 'resource' ? turn.deps.readResource(one, turn.signal) : [],
  );
  return (await Promise.all([...resources, promptOf(turn, draft)])).flat();
}
