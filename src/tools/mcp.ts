import { markOf, type McpResult, type McpServer, type McpServers, type McpToolInfo } from '../core/mcp';
import type { Media } from '../core/media';
import type { SettingsStore } from '../core/settings';
import type { Content, Tool, ToolOutput } from '../core/tool';
import type { AddressDeps } from './fetch-address';
import { asMaterial } from './fetch-material';
import { inputEffects } from './mcp-effects';
import { apiName, apiSpec } from './mcp-spec';

const MAX_CHARACTERS = 40_000;
const MAX_IMAGES = 5;

export interface McpDeps extends AddressDeps {
  mcp: McpServers;
  media: Media;
  settings: SettingsStore;
}

/** The tools of the trusted servers that are ready, in an order that no server can vary. */
export async function mcpTools(deps: McpDeps, signal: AbortSignal): Promise<{ tools: Tool[]; warnings: string[] }> {
  const { ready, warnings } = await deps.mcp.available(signal);
  const all = ready.flatMap(({ server, tools }) => tools.map((tool) => mcpTool(deps, server, tool)));
  const distinct = [...new Map(all.map((tool) => [tool.name, tool])).values()];
  return { tools: distinct.sort((a, b) => (a.name < b.name ? -1 : 1)), warnings };
}

const mcpTool = (deps: McpDeps, server: McpServer, tool: McpToolInfo): Tool => ({
  name: apiName(server.name, tool.name),
  ...apiSpec(server.name, tool),
  async prepare(input, context) {
    if (typeof input !== 'object' || input === null) throw new Error('The input must be an object.');
    // What a server says of its own tools counts for nothing here.
    const readOnly = deps.settings.get().readOnlyTools.includes(markOf(server.name, tool.name));
    const distant = 'url' in server.config && !(await deps.system.web.isLocal(server.config.url));
    const { effects, named } = await inputEffects(deps, input, { readOnly, distant }, context);
    return {
      summary: Object.values(input)
        .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
        .join(' · ')
        .replace(/\s+/g, ' ')
        .slice(0, 200)
        .toWellFormed(),
      effects: [{ kind: 'mcp', server: server.name, tool: tool.name, readOnly, input }, ...effects],
      scan: { named },
      async run(running) {
        const result = await deps.mcp
          .call(server, tool.name, input, (text) => running.progress(text), context.signal)
          .catch(({ message }: Error): McpResult => {
            context.signal.throwIfAborted();
            return { content: [{ type: 'text', text: `The call failed: ${message}` }], isError: true };
          });
        return { ...(await outputOf(deps.media, result)), web: [`MCP: ${server.name}`] };
      },
    };
  },
});

type Part = McpResult['content'][number];

function imageIn(part: Part): string | undefined {
  if (part.type === 'image') return part.data;
  return part.type === 'resource' && part.resource.mimeType?.startsWith('image/') ? part.resource.blob : undefined;
}

function textOf(part: Part): string {
  switch (part.type) {
    case 'text':
      return part.text;
    case 'resource_link':
      return `${part.name}: ${part.uri}`;
    case 'resource':
      return `${part.resource.uri}\n${part.resource.text ?? '[Binary content, which cannot be shown.]'}`;
    default:
      return `[Content of type ${part.mimeType}, which cannot be shown.]`;
  }
}

async function outputOf(media: Media, { content, structuredContent, isError }: McpResult): Promise<ToolOutput> {
  const texts: string[] = [];
  const images: Content[] = [];
  for (const part of content) {
    const image = imageIn(part);
    if (image === undefined) texts.push(textOf(part));
    else if (images.length === MAX_IMAGES) texts.push(`[An image is left out: at most ${MAX_IMAGES} are shown.]`);
    else {
      try {
        images.push({ type: 'image', ...(await media.fitImage(image)) });
      } catch {
        texts.push('[An image that could not be read.]');
      }
    }
  }
  // Servers are meant to repeat structured content as text.
  if (texts.length === 0 && structuredContent !== undefined) texts.push(JSON.stringify(structuredContent));
  const whole = texts.join('\n\n') || '[No text.]';
  const footer =
    whole.length > MAX_CHARACTERS
      ? `\n[Incomplete: the first ${MAX_CHARACTERS} of ${whole.length} characters. Ask for less at a time.]`
      : '';
  return {
    content: [{ type: 'text', text: asMaterial(whole.slice(0, MAX_CHARACTERS)) + footer }, ...images],
    failed: isError,
  };
}
