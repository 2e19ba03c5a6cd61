import type { Media } from '../media/media';
import { hasDotName, isWithin } from '../paths';
import { inspectChanges, runWatched, type WatchDeps } from '../planted/watch-call';
import { distinctBy } from '../platform/collections';
import { HELD_BACK, watchHidden } from '../privacy/held-back';
import { allPrivatePaths } from '../privacy/private-copies';
import { PrivateNames } from '../privacy/private-names';
import { privacyStamp } from '../privacy/stamp';
import { textOutput, type Tool } from '../tools/tool';
import type { Checkpoints } from '../undo/checkpoints';
import type { AddressDeps } from '../web/fetch-effect';
import { inputEffects } from './effects';
import { outputOf } from './output';
import { McpFailure, toolKey, type McpResult, type McpServer, type McpServers, type McpToolInfo } from './servers';
import { type McpSystem } from './system';
import { apiName, apiSpec } from './tool-spec';

type McpDeps = AddressDeps &
  WatchDeps & {
    checkpoints: Pick<Checkpoints, 'notSavedAhead'>;
    mcp: McpServers;
    media: Media;
    system: McpSystem;
  };

/** The tools of the trusted servers that are ready, sorted so that the prompt cache stays valid. */
export async function mcpTools(deps: McpDeps, signal: AbortSignal): Promise<{ tools: Tool[]; warnings: string[] }> {
  const { ready, warnings } = await deps.mcp.available(signal);
  const all = ready.flatMap(({ server, tools }) => tools.map((tool) => mcpTool(deps, server, tool)));
  return { tools: distinctBy(all, ({ name }) => name).sort((a, b) => (a.name < b.name ? -1 : 1)), warnings };
}

const valuesIn = (value: unknown): unknown[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(valuesIn) : [value];

const mcpTool = (deps: McpDeps, server: McpServer, tool: McpToolInfo): Tool => ({
  name: apiName(server.name, tool.name),
  ...apiSpec(server.name, tool),
  async prepare(input, context) {
    if (typeof input !== 'object' || input === null) throw new Error('The input must be an object.');
    // Only the user can mark a tool as read-only. The server's own hint is not trusted.
    const readOnly = deps.settings.get().readOnlyTools.includes(toolKey(server.name, tool.name));
    const isRemote = 'url' in server.config && !(await deps.system.web.isLocal(server.config.url));
    const { effects, named } = await inputEffects(deps, input, { readOnly, isRemote }, context);
    // Approving a folder in the input does not approve protected files that the server puts in it.
    const approved = effects.flatMap((effect) =>
      effect.kind === 'write' && effect.place.kind !== 'folder' ? [effect.place.path] : [],
    );
    const confined = await isConfined(deps, server);
    const unsaved = readOnly || isRemote ? [] : await unsavedBeside(deps, named);
    let exposed: string[] = [];
    return {
      label: `${server.name}: ${tool.name}`,
      summary: valuesIn(input).join(' · ').replace(/\s+/g, ' ').slice(0, 200).toWellFormed(),
      effects: [
        { kind: 'mcp', server: server.name, tool: tool.name, readOnly, input, ...(unsaved.length > 0 && { unsaved }) },
        ...effects,
      ],
      scan: { named, shallow: named, sparesPrivate: isRemote || confined },
      ...(!isRemote && {
        inspect: (changes) => inspectChanges(deps, changes, effects, { texts: exposed, names: exposed }),
      }),
      async run(running) {
        let remark: string | undefined;
        const call = (): Promise<McpResult> =>
          deps.mcp
            .call(server, tool.name, input, (text) => running.progress(text), context.signal)
            .catch((error: Error): McpResult => {
              context.signal.throwIfAborted();
              const { message } = error;
              if (error instanceof McpFailure && error.detail !== message) remark = error.detail;
              return { content: [{ type: 'text', text: `The call failed: ${message}` }], isError: true };
            });
        const web = [`MCP: ${server.name}`];
        if (isRemote) return { ...(await outputOf(deps.media, await call())), web, remark };
        const unhidden = confined && (await watchHidden(deps, await allPrivatePaths(deps)));
        const { result, note } = await runWatched(deps, { except: approved, dotNames: true }, call);
        exposed = unhidden ? await unhidden(await allPrivatePaths(deps)) : [];
        if (exposed.length > 0) return textOutput(HELD_BACK + note, { failed: true, web });
        const privatePaths = await deps.vault.privatePaths();
        const names = await PrivateNames.of(deps.vault, privatePaths);
        const readsHidden = effects.some((effect) => 'place' in effect && effect.place.hidden);
        const output = await outputOf(
          deps.media,
          result,
          (text) => names.hide(text, readsHidden ? 'all' : 'none'),
          note,
        );
        return { ...output, web, remark, privacy: await privacyStamp(privatePaths) };
      },
    };
  },
});

/** The files that no checkpoint would hold. If the store cannot be opened, the user is asked about that. */
async function unsavedBeside({ checkpoints }: McpDeps, named: string[]): Promise<string[]> {
  const found = await checkpoints.notSavedAhead().catch(() => []);
  return found.filter((path) => !hasDotName(path) && !named.some((root) => isWithin(path, root)));
}

const isConfined = async ({ system }: McpDeps, { config }: McpServer): Promise<boolean> =>
  'command' in config && config.sandbox && (await system.mcp?.hasSandbox()) === true;
