/** The prompts and resources that a message asks for. They are outside content, and are checked as a tool's result is. */
import { mcpMaterialText } from '../i18n/mcp';
import type { Media } from '../media/media';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import { watchHidden } from '../privacy/held-back';
import { allPrivatePaths } from '../privacy/private-copies';
import { hasPrivateMark } from '../privacy/private-mark';
import { PrivateNames } from '../privacy/private-names';
import { privacyStamp } from '../privacy/stamp';
import { textOutput, type Content, type FetchedOutput, type ToolOutput } from '../tools/tool';
import type { Vault } from '../vault/vault';
import { escapeTags } from '../web/untrusted-text';
import { placesIn } from './effects';
import { MAX_CHARACTERS, outputOf, withBlobsRead } from './output';
import { namesServer, promptCommands, promptUsedIn } from './prompts';
import { McpFailure, type McpResult, type McpServer, type McpServers } from './servers';
import type { McpSystem } from './system';

export interface MaterialDeps {
  mcp: McpServers;
  media: Media;
  system: McpSystem;
  vault: Vault;
}

/** Makes the model's content of a result, given the function that hides private names. */
type Present = (result: McpResult, hide: (text: string) => string) => Promise<Content[]>;

const NOT_LOADED =
  '<app_note>A prompt or attachment that the user chose from an MCP server could not be loaded. They have been told why. Do not guess what it holds.</app_note>';

/** The notes that these addresses or names stand for, by a path or by the last part of one. Throws if any is private. */
async function notesNamedBy(vault: Vault, addresses: string[]): Promise<string[]> {
  const found = await Promise.all(addresses.map((text) => placesIn(vault, { key: '', text }).catch(() => [])));
  const places = found.flat().filter(({ kind, zone }) => zone === 'private' || (kind === 'file' && zone !== 'outside'));
  const names = await PrivateNames.of(vault, await vault.privatePaths());
  if (places.some(({ zone }) => zone === 'private') || addresses.some((address) => names.namesNote(address)))
    throw new Error(mcpMaterialText.private());
  return places.map(({ path }) => path);
}

const textsOf = ({ content }: McpResult): string[] =>
  content.flatMap((part) =>
    part.type === 'text' ? part.text : part.type === 'resource' ? (part.resource.text ?? []) : [],
  );

async function checked(
  deps: MaterialDeps,
  { name, config }: McpServer,
  named: string[],
  read: () => Promise<McpResult>,
  present: Present,
): Promise<ToolOutput> {
  const { vault } = deps;
  const asked = await notesNamedBy(vault, named);
  const unhidden = 'command' in config && (await watchHidden(deps, await allPrivatePaths(deps)));
  const result = await withBlobsRead(deps.media, await read());
  const exposed = unhidden ? await unhidden(await allPrivatePaths(deps)) : [];
  const texts = textsOf(result);
  if (exposed.length > 0 || (await Promise.all(texts.map(hasPrivateMark))).includes(true))
    throw new Error(mcpMaterialText.private());
  const addresses = result.content.flatMap((part) => (part.type === 'resource' ? part.resource.uri : []));
  const sources = [...new Set([...asked, ...(await notesNamedBy(vault, addresses))])];
  const privatePaths = await vault.privatePaths();
  const names = await PrivateNames.of(vault, privatePaths);
  return {
    content: await present(result, (text) => names.hide(text, 'none')),
    web: [`MCP: ${name}`],
    privacy: await privacyStamp(privatePaths),
    sources,
    ...(texts.join('').length > MAX_CHARACTERS && {
      remark: mcpMaterialText.cut({ count: MAX_CHARACTERS.toLocaleString('en') }),
    }),
  };
}

/** A failure does not end the turn: the user is told why, and the model only that something is missing. */
const orNotLoaded = (
  fetched: FetchedOutput['fetched'],
  loading: Promise<ToolOutput>,
  signal: AbortSignal,
): Promise<FetchedOutput> =>
  untilAborted(loading, signal).then(
    (output) => ({ ...output, fetched }),
    (error: unknown) => {
      signal.throwIfAborted();
      const remark = error instanceof McpFailure ? error.detail : messageOf(error);
      return { ...textOutput(NOT_LOADED, { failed: true, remark }), fetched };
    },
  );

export function readResource(
  deps: MaterialDeps,
  { server: serverName, uri, name }: { server: string; uri: string; name: string },
  signal: AbortSignal,
): Promise<FetchedOutput> {
  const load = async (): Promise<ToolOutput> => {
    const server = (await deps.mcp.configured()).servers.find((each) => each.name === serverName);
    if (!server?.trusted) throw new Error(mcpMaterialText.untrusted());
    const heading = `<app_note>The user attached this from the MCP server ${JSON.stringify(serverName)}.</app_note>`;
    return checked(
      deps,
      server,
      [uri, name],
      () => deps.mcp.resource(server, uri, signal),
      async (result, hide) => [{ type: 'text', text: heading }, ...(await outputOf(deps.media, result, hide)).content],
    );
  };
  return orNotLoaded({ kind: 'resource', server: serverName, name }, load(), signal);
}

/** The prompt's own words are the user's instruction, since they chose it. What it encloses is material. */
const asCommand =
  (media: Media): Present =>
  async ({ content }, hide) => {
    const words = hide(textsOf({ content: content.filter(({ type }) => type === 'text') }).join('\n\n'));
    const enclosed = content.filter(({ type }) => type !== 'text');
    return [
      { type: 'text', text: `<command>\n${escapeTags(words.slice(0, MAX_CHARACTERS))}\n</command>` },
      ...(enclosed.length > 0 ? (await outputOf(media, { content: enclosed }, hide)).content : []),
    ];
  };

/** Null when the text names no server. */
export async function readPrompt(deps: MaterialDeps, text: string, signal: AbortSignal): Promise<FetchedOutput | null> {
  const server = (await deps.mcp.configured()).servers.findLast((each) => namesServer(text, each));
  if (!server) return null;
  const load = async (): Promise<ToolOutput> => {
    if (!server.trusted) throw new Error(mcpMaterialText.untrusted());
    const use = promptUsedIn(text, await promptCommands(deps.mcp, server));
    if (!use) throw new Error(mcpMaterialText.noPrompt());
    if (use.missing.length > 0) throw new Error(mcpMaterialText.missing({ names: use.missing.join(', ') }));
    const read = (): Promise<McpResult> => deps.mcp.prompt(server, use.prompt.name, use.values, signal);
    return checked(deps, server, Object.values(use.values), read, asCommand(deps.media));
  };
  return orNotLoaded({ kind: 'prompt', server: server.name, name: /^\S+/.exec(text)?.[0] ?? '' }, load(), signal);
}
