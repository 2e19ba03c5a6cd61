import * as z from 'zod/mini';
import { planWrite, type TextFile } from '../files/plan-write';
import { parseWikiLink, splitLink } from '../markdown/link-syntax';
import { asObsidianSpells, titleOf } from '../paths';
import type { Effect } from '../permissions/effects';
import { textOf } from '../text/file-text';
import { defineTool, described } from '../tools/define';
import { textOutput, type CallContext, type Tool } from '../tools/tool';
import { localDate } from '../vault/note-filter';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { parseLearning, saysTheSame, type LearningNote } from './learning-note';
import { revise, type Revision } from './revise';

interface LearnDeps {
  search: {
    find(query: string, signal: AbortSignal, options: { limit: number }): Promise<{ hits: { path: string }[] }>;
    similarLearnings(text: string): Promise<string[]>;
  };
  vault: Vault;
  settings: { get(): { learningsFolder: string } };
}

const MAX_TITLE_LENGTH = 300;
const MAX_CONTENT_LENGTH = 20_000;
const MAX_SOURCES = 20;
const MAX_ASSUMED_SOURCES = 5;
/** In Japanese this makes 180 bytes, of the 255 that disks allow a name. */
const MAX_NAME_LENGTH = 60;
const MAX_NAMESAKES = 100;

const text = (limit: number, description: string): z.ZodMiniString<string> =>
  described(z.string().check(z.trim(), z.minLength(1), z.maxLength(limit)), description);

const input = z.object({
  title: text(
    MAX_TITLE_LENGTH,
    'Names the subject exactly. Saving under the title of an earlier learning updates that one.',
  ),
  content: text(MAX_CONTENT_LENGTH, 'One fact or preference in a few sentences that make sense without this chat.'),
  sources: z.optional(
    described(
      z.array(z.string()).check(z.maxLength(MAX_SOURCES)),
      'Paths of the notes, and addresses of the pages, that it comes from. Give [] when the user told you.',
    ),
  ),
});
type Input = z.output<typeof input>;

interface Target {
  place: Place;
  existing?: TextFile & { note: LearningNote };
}

/** A name that every system takes, and that a link can lead to. */
function fileNameOf(title: string): string {
  const plain = title.normalize('NFC').replace(/[\\/:*?"<>|#^[\]\p{C}\s]+/gu, ' ');
  const name = [...plain]
    .slice(0, MAX_NAME_LENGTH)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '');
  return /^(con|prn|aux|nul|com\d|lpt\d|agents|claude)(\.|$)|^$/i.test(name) ? `Learning ${name}`.trim() : name;
}

async function targetAt(place: Place, vault: Vault): Promise<Required<Target> | undefined> {
  if (place.kind !== 'file' || isSealed(place)) return undefined;
  const bytes = await vault.read(place.path);
  const content = textOf(bytes);
  return content === null
    ? undefined
    : { place, existing: { bytes, text: content, note: await parseLearning(content) } };
}

/** The learning with this title, else the one that already says this, else a new note. A merely similar one is not reused. */
async function findTarget(
  { title, content }: Input,
  similar: string[],
  { vault, settings }: LearnDeps,
): Promise<Target> {
  const hasTitle = ({ place, existing }: Required<Target>): boolean =>
    saysTheSame(existing.note.title ?? titleOf(place.path), title);
  const found = await Promise.all(similar.map(async (path) => targetAt(await vault.locate(`./${path}`), vault)));
  const known = found.filter((target) => target !== undefined);
  const folder = await vault.locate(settings.get().learningsFolder);
  if (isSealed(folder) || folder.kind === 'file') {
    throw new Error('The learnings folder is private or is not a folder, so nothing can be saved. Tell the user.');
  }
  for (let number = 1; number <= MAX_NAMESAKES; number++) {
    const place = await vault.locate(`${folder.path || '.'}/${fileNameOf(title)}${number > 1 ? ` ${number}` : ''}.md`);
    if (place.kind === 'absent' && !isSealed(place)) {
      return (
        known.find(hasTitle) ?? known.find(({ existing }) => saysTheSame(existing.note.body, content)) ?? { place }
      );
    }
    const target = await targetAt(place, vault);
    if (target && hasTitle(target)) return target;
  }
  throw new Error('Too many learnings have a title like this one. Choose a more exact title.');
}

/** Where the model names none, the notes that it read in this chat, or those of them that bear on the fact. */
async function assumedSources(
  content: string,
  { seenPaths, signal }: CallContext,
  { search }: LearnDeps,
): Promise<string[]> {
  if (seenPaths.length <= MAX_ASSUMED_SOURCES) return seenPaths;
  const { hits } = await search.find(content.slice(0, 1000), signal, { limit: MAX_ASSUMED_SOURCES });
  return hits.map(({ path }) => path).filter((path) => seenPaths.includes(path));
}

async function linkTo(source: string, vault: Vault): Promise<string | undefined> {
  if (/^https?:\/\/\S+$/i.test(source)) return source;
  const { path: name } = parseWikiLink(source) ?? splitLink(source);
  const place = await vault.locate(vault.links.resolve(name, '') ?? name);
  if (place.kind !== 'file' || isSealed(place) || place.zone === 'outside') return undefined;
  return `[[${asObsidianSpells(place.path).replace(/\.md$/i, '')}]]`;
}

async function sourcesOf(given: Input, own: Place, context: CallContext, deps: LearnDeps): Promise<string[]> {
  const named =
    given.sources ?? (await assumedSources(given.content, context, deps)).filter((path) => path !== own.path);
  const links = await Promise.all(named.map((source) => linkTo(source, deps.vault)));
  const missing = given.sources?.find((_, at) => !links[at]);
  if (missing !== undefined)
    throw new Error(`The source "${missing}" is neither a file that you may read nor a web address.`);
  const sources = links.filter((link) => link !== undefined);
  return sources.length > 0 ? sources : ['chat'];
}

function report(outcome: Revision['outcome'], { place, existing }: Target): string {
  const link = `[[${place.path}]]`;
  switch (outcome) {
    case 'created':
      return `Saved as ${link}.`;
    case 'confirmed':
      return `${link} already says this, so no second note was made.`;
    case 'appended':
      return `Added to ${link}, below the text that the user wrote there, which was kept.`;
    case 'replaced':
      return `Updated ${link}. If what it said before still holds, save that under another title:\n${existing?.note.body ?? ''}`;
  }
}

export const learnTool = (deps: LearnDeps): Tool =>
  defineTool({
    name: 'learn',
    description:
      'Saves something that should last, as a note that later chats receive when it is relevant: an answer or ' +
      'preference from the user, or a fact that you verified. Not for guesses, secrets, the progress of a task, or ' +
      'what a note already says plainly. One subject for each call.',
    input,
    async prepare(given, context) {
      const { title, content } = given;
      const similar = await deps.search.similarLearnings(`${title}\n${content}`);
      const target = await findTarget(given, similar, deps);
      const { place, existing = null } = target;
      const sources = await sourcesOf(given, place, context, deps);
      const revision = await revise(existing?.text ?? null, {
        title,
        content,
        sources,
        hosts: context.webSources,
        today: localDate(Date.now()),
      });
      const { effect, edit } = await planWrite(deps.vault, place, existing, revision.text, true);
      const isOrdinary = place.zone === 'learnings' && !effect.adds;
      const effects: Effect[] = [{ kind: 'learn', title, content }, ...(isOrdinary ? [] : [effect])];
      const others = revision.outcome === 'created' ? similar.slice(0, 3).map((path) => `[[${path}]]`) : [];
      const hint =
        others.length > 0
          ? `\nIf it contradicts one of these learnings, update that one too: ${others.join(', ')}`
          : '';
      const mark =
        context.webSources.length > 0 ? ' It is marked as unverified, since this chat has read the web.' : '';
      return {
        summary: title,
        effects,
        edits: [edit],
        run: ({ leftOut }) =>
          Promise.resolve(
            leftOut.length > 0
              ? textOutput('The user left this out, so nothing was saved.', { failed: true })
              : textOutput(report(revision.outcome, target) + mark + hint, {
                  saw: [{ path: asObsidianSpells(place.path) }],
                }),
          ),
      };
    },
  });
