import { type App, TFile } from 'obsidian';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { PromptCommand } from '../../mcp/prompts';
import { folderOf, titleOf } from '../../paths';
import type { SlashCommand } from '../../skills/skill';
import { fold } from '../../text/fold';
import { useListeners } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { bestMatches, type Trigger } from './completion';
import { listMentions, type Mention } from './mentions';
import { attachmentFor } from './open-note';
import { listResources, matchingResources, suggestResource, typedResources } from './server-resources';
import type { Suggestion } from './suggestion';
import { useServerOffers } from './use-server-offers';

const COUNT = 8;

function suggestMention(app: App, { target, alias }: Mention): Suggestion {
  if (typeof target === 'string') {
    return { icon: 'tag', label: target, detail: '', text: target, attachment: { kind: 'tag', tag: target } };
  }
  const title = titleOf(target.path);
  const [label, detail] = alias === undefined ? [title, folderOf(target.path)] : [alias, `→ ${title}`];
  const shared = { label, detail, attachment: attachmentFor(target) };
  return target instanceof TFile
    ? { ...shared, icon: 'file-text', text: `[[${app.metadataCache.fileToLinktext(target, '')}]]` }
    : { ...shared, icon: 'folder', text: `${target.path}/` };
}

function suggestCommands(commands: SlashCommand[], query: string): Suggestion[] {
  const candidates = commands.map((command) => ({ command, path: fold(command.name), nameStart: 0, recency: 0 }));
  return bestMatches(candidates, query, commands.length).map(({ command: { name, description } }) => ({
    icon: 'square-slash',
    label: `/${name}`,
    detail: description,
    text: `/${name}`,
  }));
}

/** `prepare` lists the vault ahead of the first `@`, if it has changed; call it when typing is about to begin. */
export function useSuggestions(
  trigger: Trigger | null,
  prompts: PromptCommand[],
): { suggestions: Suggestion[]; prepare: () => void } {
  const services = useServices();
  const { app } = services;
  const [mentions, setMentions] = useState<Mention[]>([]);
  const [commands, setCommands] = useState<SlashCommand[]>([]);
  const resources = useServerOffers(trigger?.kind === 'mention', (server) => listResources(services.mcp, server));
  const stale = useRef(true);
  const prepare = (): void => {
    if (stale.current) showErrors(listMentions(app).then(setMentions));
    stale.current = false;
  };
  useListeners([services], (owner) => {
    const markStale = (): void => void (stale.current = true);
    owner.register(services.vault.watch(markStale));
    owner.registerEvent(app.metadataCache.on('changed', markStale));
  });
  useLayoutEffect(() => {
    if (trigger?.kind === 'mention') prepare();
    if (trigger?.kind === 'command') showErrors(services.slashCommands().then(setCommands));
  }, [trigger?.kind]);

  const suggestions = useMemo(() => {
    if (!trigger) return [];
    if (trigger.kind === 'command') {
      const ofServers = prompts.map(({ name, prompt }) => ({ name, description: prompt.description ?? '' }));
      return suggestCommands([...commands, ...ofServers], trigger.query);
    }
    // After the vault's own, so that a server's late answer does not change what Enter picks.
    const ofServers = [
      ...(/\s/.test(trigger.query) ? [] : typedResources(resources, trigger.query)),
      ...matchingResources(resources, trigger.query, COUNT),
    ];
    // A note can match by its name and by its aliases.
    const ofVault = bestMatches(mentions, trigger.query, 2 * COUNT)
      .filter(({ target }, at, all) => all.findIndex((one) => one.target === target) === at)
      .slice(0, COUNT);
    return [
      ...ofVault.map((mention) => suggestMention(app, mention)),
      ...ofServers.map((resource) => suggestResource(app, resource)),
    ];
  }, [trigger?.kind, trigger?.query, mentions, commands, prompts, resources]);
  return { suggestions, prepare };
}
