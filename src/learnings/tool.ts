import * as z from 'zod/mini';
import { planWrite } from '../files/plan-write';
import { parseWikiLink, splitLink } from '../markdown/link-syntax';
import { CITED_LINES } from '../markdown/reply-links';
import { asObsidianSpells, asVaultPath } from '../paths';
import type { Effect } from '../permissions/effects';
import { versionOf } from '../text/file-text';
import { defineTool, described } from '../tools/define';
import { textOutput, type CallContext, type Tool } from '../tools/tool';
import { localDate } from '../vault/note-filter';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { evidenceFor, type SourceText } from './evidence';
import { parseLearning, versionOfLearning } from './learning-note';
import { revise, type Revision } from './revise';
import { hasChangedSource, linkNameOf, readSource, readSources, sourceChanges, textsOf, type Source } from './sources';
import { findTarget, type Target } from './target';

interface LearnDeps {
  search: {
    find(query: string, signal: AbortSignal, options: { limit: number }): Promise<{ hits: { path: string }[] }>;
    recall(message: string, except: readonly string[]): Promise<string[]>;
  };
  vault: Vault;
  settings: { get(): { learningsFolder: string } };
}

const MAX_TITLE_LENGTH = 300;
const MAX_CONTENT_LENGTH = 20_000;
const MAX_SOURCES = 20;
const MAX_ASSUMED_SOURCES = 5;

const text = (limit: number, description: string): z.ZodMiniString<string> =>
  described(z.string().check(z.trim(), z.minLength(1), z.maxLength(limit)), description);

const input = z.object({
  title: text(
    MAX_TITLE_LENGTH,
    'Names the subject exactly. Saving under the title or path of an earlier learning updates that one.',
  ),
  content: text(MAX_CONTENT_LENGTH, 'One fact or preference in a few sentences that make sense without this chat.'),
  sources: z.optional(
    described(
      z.array(z.string()).check(z.maxLength(MAX_SOURCES)),
      'Paths of the notes (Plan.md#L3-L4), and addresses of the pages, that it comes from. Give [] when the user told you.',
    ),
  ),
});
type Input = z.output<typeof input>;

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
  return `[[${linkNameOf(place.path)}]]`;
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

/** The texts of the linked notes. `cited` holds the same sources as the model named them, perhaps with lines. */
async function sourceTexts(links: string[], cited: string[], own: Place, vault: Vault): Promise<SourceText[]> {
  const texts = links.map(async (link, at) => {
    const [, first, last = first] = CITED_LINES.exec(cited[at] ?? '') ?? [];
    const linesOf = (text: string): string =>
      text
        .split('\n')
        .slice(Number(first) - 1, Number(last))
        .join('\n');
    const source = links.indexOf(link) === at ? [await readSource(vault, link, own.path)] : [];
    return textsOf(source).map(({ text }) => ({ text, cited: (first && linesOf(text).trim()) || undefined }));
  });
  return (await Promise.all(texts)).flat();
}

async function isUnread(source: Source, context: CallContext, vault: Vault): Promise<boolean> {
  if (source.kind !== 'file' || source.text === undefined) return false;
  const { path } = await vault.locate(asVaultPath(source.path));
  return context.versionSeen(path) !== (await versionOf(await vault.read(path)));
}

/** A doubtful learning keeps its evidence, and so its flag, until the model has read its sources as they are now. */
async function evidenceToSave(
  given: Input,
  links: string[],
  { place, existing }: Target,
  earlier: Source[],
  context: CallContext,
  vault: Vault,
): Promise<string | undefined> {
  const evidence = await evidenceFor(given.content, await sourceTexts(links, given.sources ?? [], place, vault));
  if (!evidence || !existing) return evidence;
  if (!(await hasChangedSource(existing.note, earlier))) return evidence;
  const unread = await Promise.all(earlier.map((source) => isUnread(source, context, vault)));
  return unread.includes(true) ? existing.note.evidence : evidence;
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
      const similar = await deps.search.recall(`${title}\n${content}`, []);
      const target = await findTarget(given, similar, deps.settings.get().learningsFolder, deps.vault, context);
      const { place, existing = null } = target;
      const sources = await sourcesOf(given, place, context, deps);
      const earlier = existing ? await readSources(deps.vault, existing.note, place.path) : [];
      const revision = await revise(existing?.text ?? null, {
        title,
        content,
        ...sourceChanges(deps.vault, existing?.note.sources ?? [], earlier, place.path, sources),
        evidence: await evidenceToSave(given, sources, target, earlier, context, deps.vault),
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
      const note = await parseLearning(revision.text);
      const isDoubtful = await hasChangedSource(note, await readSources(deps.vault, note, place.path));
      const doubt = isDoubtful
        ? '\nIt is still doubtful, since a source has changed. Read its sources, then save what they say now.'
        : '';
      const learning = { path: asObsidianSpells(place.path), version: versionOfLearning(note, isDoubtful) };
      return {
        summary: title,
        effects,
        edits: [edit],
        run: ({ leftOut }) =>
          Promise.resolve(
            leftOut.length > 0
              ? textOutput('The user left this out, so nothing was saved.', { failed: true })
              : textOutput(report(revision.outcome, target) + mark + doubt + hint, {
                  saw: [{ path: learning.path }],
                  learning,
                }),
          ),
      };
    },
  });
