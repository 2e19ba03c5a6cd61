import type { App } from 'obsidian';
import type { McpServer, McpServers } from '../../mcp/servers';
import { nameOf } from '../../paths';
import { tryOr } from '../../platform/errors';
import { fold } from '../../text/fold';
import { escapeInvisible } from '../base/escape-invisible';
import type { Candidate } from './completion';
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

/** `@server:scheme://…` reaches a resource that the server does not list, such as one of a template. */
export function typedResources(resources: ResourceMention[], query: string): ResourceMention[] {
  return resources.flatMap((any) => {
    const uri = !any.uri && query.startsWith(`${any.server}:`) && query.slice(any.server.length + 1);
    const isNew = uri && URL.canParse(uri) && !resources.some((each) => each.server === any.server && each.uri === uri);
    return isNew ? { ...any, name: uri, uri } : [];
  });
}

export function suggestResource(app: App, { server, name, uri = '' }: ResourceMention): Suggestion {
  // A server may offer the vault's own notes, whose names are withheld once they are private.
  const note = [name, tryOr(uri, () => decodeURIComponent(uri))]
    .map((path) => app.metadataCache.getFirstLinkpathDest(nameOf(path), ''))
    .find(Boolean);
  return {
    icon: 'plug',
    label: name,
    detail: name === uri ? server : `${server} · ${escapeInvisible(uri)}`,
    // Not the address: one in a message may be fetched without a card.
    text: `@${server}:${name.includes('://') ? (name.split('/').findLast(Boolean) ?? '') : name}`,
    attachment: { kind: 'resource', server, uri, name },
    names: note ? { path: note.path } : undefined,
  };
}
