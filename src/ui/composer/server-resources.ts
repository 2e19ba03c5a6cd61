import type { App } from 'obsidian';
import type { McpServer, McpServers } from '../../mcp/servers';
import { nameOf } from '../../paths';
import { tryOr } from '../../platform/errors';
import { fold } from '../../text/fold';
import { escapeInvisible } from '../base/escape-invisible';
import { bestMatches, type Candidate } from './completion';
import type { Suggestion } from './suggestion';

/** Without a `uri`, it stands for any address on that server. */
export type ResourceMention = Candidate & { server: string; name: string; uri?: string };

const MAX_NAME = 100;

export async function listResources(mcp: McpServers, server: McpServer): Promise<ResourceMention[]> {
  const prefix = fold(`${server.name}:`);
  const listed = (await mcp.resources(server)).map(({ uri, name, title = name }) => ({
    name: escapeInvisible(title.slice(0, MAX_NAME).toWellFormed()),
    uri,
    path: `${prefix}${fold(uri)} ${fold(title)}`,
    nameStart: prefix.length + fold(uri).length + 1,
  }));
  return [...listed, { name: '', path: prefix, nameStart: 0 }].map((each) => ({
    ...each,
    server: server.name,
    recency: 0,
  }));
}

/** What stands for it in the message, after the `@`. Not the address: one in a message may be fetched without a card. */
const mentionOf = ({ server, name }: ResourceMention): string =>
  `${server}:${name.includes('://') ? (name.split('/').findLast(Boolean) ?? '') : name}`;

/** After `server:`, the rest is looked for among that server's alone. */
export function matchingResources(resources: ResourceMention[], query: string, count: number): ResourceMention[] {
  const folded = fold(query);
  const listed = resources.filter(({ uri }) => uri);
  const own = listed.filter(({ server }) => folded.startsWith(fold(`${server}:`)));
  if (!own[0]) return bestMatches(listed, query, count);
  // A mention that is complete is not offered again as the sentence goes on, or Enter would pick it and not send.
  const rest = own.filter((each) => !query.startsWith(`${mentionOf(each)} `));
  if (rest.length < own.length && query.endsWith(' ')) return [];
  return bestMatches(rest, folded.slice(fold(`${own[0].server}:`).length), count);
}

/** `@server:scheme://…` reaches a resource that the server does not list, such as one of a template. */
export function typedResources(resources: ResourceMention[], query: string): ResourceMention[] {
  return resources.flatMap((any) => {
    const uri = !any.uri && query.startsWith(`${any.server}:`) && query.slice(any.server.length + 1);
    const isNew = uri && URL.canParse(uri) && !resources.some((each) => each.server === any.server && each.uri === uri);
    return isNew ? { ...any, name: uri, uri } : [];
  });
}

export function suggestResource(app: App, resource: ResourceMention): Suggestion {
  const { server, name, uri = '' } = resource;
  // A server may offer the vault's own notes, whose names are withheld once they are private.
  const note = [name, tryOr(uri, () => decodeURIComponent(uri))]
    .map((path) => app.metadataCache.getFirstLinkpathDest(nameOf(path), ''))
    .find(Boolean);
  return {
    icon: 'plug',
    label: name,
    detail: name === uri ? server : `${server} · ${escapeInvisible(uri)}`,
    text: `@${mentionOf(resource)}`,
    attachment: { kind: 'resource', server, uri, name },
    names: note ? { path: note.path } : undefined,
  };
}
