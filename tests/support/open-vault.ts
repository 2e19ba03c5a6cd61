/** The vault adapter and the file tools on a real folder, with a stand-in for the gate that allows all it may. */
import { openApp, type AppOptions } from './obsidian-app';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFiles } from '../../src/files/node/disk';
import { createVault } from '../../src/files/obsidian/vault';
import { fileTools } from '../../src/files/tools';
import type { Media } from '../../src/media/media';
import type { Prepared } from '../../src/tools/tool';
import { isSealed } from '../../src/vault/place';
import type { Vault } from '../../src/vault/vault';

const opened: Vault[] = [];
afterEach(() => opened.splice(0).forEach((vault) => vault.dispose()));

export const placesOf = ({ effects }: Prepared) =>
  effects.flatMap((effect) =>
    effect.kind === 'move' ? [effect.from, effect.to] : 'place' in effect ? [effect.place] : [],
  );

export async function openVault(
  files: AppOptions['files'] = {},
  options: AppOptions & { media?: Partial<Media> } = {},
) {
  const host = await openApp({ files, ...options });
  const settings = {
    privateFolders: ['Diary'],
    learningsFolder: 'Consilience/Learnings',
    commandsFolder: 'Consilience/Commands',
    skillsFolder: 'Consilience/Skills',
  };
  const vault = createVault({
    app: host.app,
    system: { files: createFiles(host.root) },
    settings: { get: () => settings },
  });
  opened.push(vault);
  const tools = fileTools({ vault, media: options.media as Media });
  const versions = new Map<string, string>();

  const prepare = (name: string, input: unknown, signal = new AbortController().signal) =>
    tools
      .find((tool) => tool.name === name)!
      .prepare(input, {
        chatId: 'chat',
        name,
        signal,
        versionSeen: (path) => versions.get(path),
        sawWhole: (path) => versions.has(path),
        userWrote: () => false,
        webSources: [],
        seenPaths: [],
      });

  async function run(prepared: Prepared, leftOut: string[] = []) {
    if (placesOf(prepared).some(isSealed)) throw new Error('Refused by the gate.');
    await vault.apply(
      (prepared.edits ?? []).filter((edit) => !leftOut.includes(edit.kind === 'move' ? edit.to : edit.path)),
    );
    const output = await prepared.run({
      progress() {},
      authorize: async () => {},
      stopTurn() {},
      leftOut,
      approved: true,
    });
    for (const { path, version } of output.saw ?? []) if (version) versions.set(path, version);
    return { ...output, text: output.content.map((part) => (part.type === 'text' ? part.text : '')).join('') };
  }

  return {
    ...host,
    vault,
    settings,
    prepare,
    run,
    call: async (name: string, input: unknown = {}) => (await run(await prepare(name, input))).text,
    text: (path: string) => readFileSync(join(host.root, path), 'utf8'),
    exists: (path: string) => existsSync(join(host.root, path)),
  };
}
