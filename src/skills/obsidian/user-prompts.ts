/** The prompts that the user keeps in the vault: instructions, `/` commands and skills. */
import { splitNote } from '../../markdown/front-matter';
import { extensionOf, folderOf, foldPath, nameOf, titleOf } from '../../paths';
import type { Planted } from '../../planted/planted';
import type { SettingsStore } from '../../settings/settings';
import type { Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import type { SlashCommand, Skill } from '../skill';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_PROMPT_CHARS = 40_000;
const MAX_DESCRIPTION_CHARS = 1024;

interface PromptNote {
  path: string;
  name?: string;
  description: string;
  body: string;
}

/** `$ARGUMENTS` stands for all that follows the command's name, and `$1` to `$9` for its words or quoted phrases. */
function withArguments(template: string, given: string): string {
  const words = [...given.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const filled = template.replace(/\$(?:ARGUMENTS|([1-9])(?![\d.,]\d|\d))/g, (_, index?: string) =>
    index ? (words[Number(index) - 1] ?? '') : given,
  );
  return filled === template && given !== '' ? `${template}\n\n${given}` : filled;
}

export class UserPrompts {
  constructor(
    private readonly vault: Vault,
    private readonly settings: SettingsStore,
    private readonly planted: Planted,
  ) {}

  async instructions(): Promise<{ path: string; text: string } | null> {
    const [note] = await this.read(INSTRUCTION_FILES);
    return note ? { path: note.path, text: note.body } : null;
  }

  async skills(): Promise<Skill[]> {
    const folders = (await this.children(this.settings.get().skillsFolder)).filter(({ kind }) => kind === 'folder');
    // A skill's further files are part of it.
    const notes = await this.read(
      folders.map(({ path }) => `${path}/SKILL.md`),
      folderOf,
    );
    return notes.map(({ path, name, description, body }) => {
      const folder = folderOf(path);
      return { name: name ?? nameOf(folder), description, body, folder };
    });
  }

  async commands(): Promise<(SlashCommand & { body: string })[]> {
    const files = await this.children(this.settings.get().commandsFolder);
    const notes = await this.read(files.map(({ path }) => path).filter((path) => extensionOf(path) === 'md'));
    return notes.map(({ path, description, body }) => ({ name: titleOf(path), description, body }));
  }

  async expandCommand(text: string): Promise<string | null> {
    if (!text.startsWith('/')) return null;
    const typed = text.slice(1).normalize('NFC');
    // A command's name may hold spaces, so the longest that fits wins.
    const [command] = (await this.commands())
      .map(({ name, body }) => ({ name: foldPath(name), body }))
      .filter(({ name }) => foldPath(typed).startsWith(name) && !/\S/.test(typed.charAt(name.length)))
      .sort((a, b) => b.name.length - a.name.length);
    return command ? withArguments(command.body, typed.slice(command.name.length).trim()) : null;
  }

  /** In a fixed order, since the system prompt is cached. */
  private async children(folder: string): Promise<Place[]> {
    const { path, kind } = await this.vault.locate(folder);
    if (kind !== 'folder') return [];
    return (await this.vault.children(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /**
   * Only protected files count as prompts: not private ones, nor links to files that the agent could change unasked.
   * Nor does one that has anything planted in its `extent`.
   */
  private async read(paths: string[], scopeOf = (path: string): string => path): Promise<PromptNote[]> {
    const notes = paths.map(async (path) => {
      const place = await this.vault.locate(path);
      if (place.kind !== 'file' || place.zone !== 'protected') return [];
      const text = new TextDecoder().decode(await this.vault.read(place.path)).replaceAll('\r\n', '\n');
      const { parseProperties } = await import('../../markdown/yaml');
      const note = splitNote(text);
      // The text below broken properties is still a usable prompt.
      const { name, description } = parseProperties(note.yaml) ?? {};
      const body = note.body.trim();
      const summary = typeof description === 'string' ? description : (body.split('\n', 1)[0] ?? '');
      const cut = `${body.slice(0, MAX_PROMPT_CHARS).toWellFormed()}\n[Cut off. Read ${place.path} for the rest.]`;
      return {
        path,
        name: typeof name === 'string' ? name : undefined,
        description: summary.replace(/\s+/g, ' ').trim().slice(0, MAX_DESCRIPTION_CHARS).toWellFormed(),
        body: body.length > MAX_PROMPT_CHARS ? cut : body,
      };
    });
    const found = (await Promise.all(notes)).flat();
    // After reading, since a command of another chat may be running.
    const planted = await this.planted.among(found.map(({ path }) => scopeOf(path)));
    return found.filter(({ path }) => !planted.includes(scopeOf(path)));
  }
}
