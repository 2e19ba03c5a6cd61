/** The prompts that the user keeps in the vault: instructions, `/` commands and skills. */
import { skillHint } from '../../i18n/slash-commands';
import { lenientFrontMatterOf, splitNote } from '../../markdown/front-matter';
import { byPath, extensionOf, folderOf, foldPath, nameOf, titleOf } from '../../paths';
import type { Planted } from '../../planted/planted';
import type { SettingsStore } from '../../settings/settings';
import { clipped } from '../../text/clipped';
import type { Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { findCommand, startsWithSlash, withArguments } from '../arguments';
import { builtInCommands } from '../built-in-commands';
import { instructionsOf, type Command, type Skill } from '../skill';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_PROMPT_CHARS = 40_000;
const MAX_DESCRIPTION_CHARS = 1024;

interface PromptNote {
  path: string;
  name?: string;
  description: string;
  body: string;
}

const firstOfEachName = <Item extends { name: string }>(items: Item[]): Item[] =>
  items.filter(({ name }, at) => items.findIndex((other) => foldPath(other.name) === foldPath(name)) === at);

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

  /** The user's own come first, and replace built-in ones of the same name. */
  async skills(): Promise<Skill[]> {
    const folders = (await this.children(this.settings.get().skillsFolder)).filter(({ kind }) => kind === 'folder');
    // A skill's further files are part of it.
    const notes = await this.read(
      folders.map(({ path }) => `${path}/SKILL.md`),
      folderOf,
    );
    const own = notes.map(({ path, name, description, body }) => {
      const folder = folderOf(path);
      return { name: name ?? nameOf(folder), description, body, folder };
    });
    return firstOfEachName<Skill>([...own, ...(await import('../built-in')).OBSIDIAN_SKILLS]);
  }

  /** All that `/` offers. Where names are the same, a note of the user's wins. */
  async commands(): Promise<Command[]> {
    const files = await this.children(this.settings.get().commandsFolder);
    const notes = await this.read(files.map(({ path }) => path).filter((path) => extensionOf(path) === 'md'));
    const skills = await this.skills();
    const asCommand = (skill: Skill): Command => ({
      name: skill.name,
      description: (!skill.folder && skillHint[skill.name]?.()) || skill.description,
      body: instructionsOf(skill),
      verbatim: true,
    });
    return firstOfEachName([
      ...notes.map(({ path, description, body }) => ({ name: titleOf(path), description, body })),
      ...skills.filter(({ folder }) => folder).map(asCommand),
      ...builtInCommands(),
      ...skills.filter(({ folder }) => !folder).map(asCommand),
    ]);
  }

  async expandCommand(text: string): Promise<string | null> {
    if (!startsWithSlash(text)) return null;
    const commands = await this.commands();
    const aliases = commands.flatMap((command) => (command.alias ? { ...command, name: command.alias } : []));
    const found = findCommand([...commands, ...aliases], text);
    if (!found) return null;
    const { command, given } = found;
    return command.verbatim ? `${command.body}\n\n${given}`.trim() : withArguments(command.body, given);
  }

  /** In a fixed order, since the system prompt is cached. */
  private async children(folder: string): Promise<Place[]> {
    const { path, kind } = await this.vault.locate(folder);
    if (kind !== 'folder') return [];
    return (await this.vault.children(path)).sort(byPath);
  }

  /**
   * Only protected files count as prompts: not private ones, nor links to files that the agent could change unasked.
   * Nor does one that has anything planted in its `extent`.
   */
  private async read(paths: string[], scopeOf = (path: string): string => path): Promise<PromptNote[]> {
    const notes = paths.map(async (path) => {
      const place = await this.vault.locate(path);
      if (place.kind !== 'file' || place.zone !== 'protected') return [];
      const text = new TextDecoder()
        .decode(await this.vault.read(place.path))
        .replace(/\r\n?/g, '\n')
        .trimStart();
      const { proseProperty } = await import('../../markdown/lenient-property');
      const { yaml = '' } = lenientFrontMatterOf(text) ?? {};
      const body = splitNote(text).body.trim();
      const summary = proseProperty(yaml, 'description') ?? body.split('\n', 1)[0] ?? '';
      return {
        path,
        name: proseProperty(yaml, 'name'),
        description: summary.replace(/\s+/g, ' ').trim().slice(0, MAX_DESCRIPTION_CHARS).toWellFormed(),
        body: clipped(body, MAX_PROMPT_CHARS, `\n[Cut off. Read ${place.path} for the rest.]`),
      };
    });
    const found = (await Promise.all(notes)).flat();
    // After reading, since a command of another chat may be running.
    const planted = await this.planted.among(found.map(({ path }) => scopeOf(path)));
    return found.filter(({ path }) => !planted.includes(scopeOf(path)));
  }
}
