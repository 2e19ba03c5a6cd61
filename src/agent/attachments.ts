import type { Attachment } from '../chat/draft';
import { inContext, versionSeen } from '../chat/history';
import { toMessages } from '../chat/messages';
import { isMerelyOpen, whyOnlyNamed } from '../chat/only-named';
import { withFingerprints } from '../citations/record';
import { isSmall, type ModelCapabilities } from '../model/catalogue';
import { textsOf } from '../model/message';
import { messageOf } from '../platform/errors';
import { sendable } from '../privacy/sendable';
import { clipped } from '../text/clipped';
import { numberLines } from '../text/numbered-lines';
import { textOutput, type ToolOutput } from '../tools/tool';
import type { Place } from '../vault/place';
import { filesOfFolder } from './attached-folder';
import type { Withheld } from './event-check';
import { readAttached } from './gate';
import { type Turn } from './turn';

const MAX_FOLDERS_OPENED = 2;
const MAX_PDF_CHARS = 60_000;
const WITHHELD = textOutput(
  '<app_note>Something that the user attached or has open is private or gone, and was withheld.</app_note>',
);

type InVault = Extract<Attachment, { path: string }>;

const tag = (name: string, path: string, text: string): ToolOutput =>
  textOutput(`<${name} path=${JSON.stringify(path)}>${text}</${name}>`, { sources: [path] });

const noteTag = (active: boolean, path: string, text: string): ToolOutput =>
  tag(active ? 'active_note' : 'attached_note', path, text);

async function describeNote(turn: Turn, { path }: Place, active: boolean, open: boolean): Promise<ToolOutput[]> {
  const say = (text: string): ToolOutput => noteTag(active, path, text);
  if (!open) return [say('Read it if you need it.')];
  try {
    const output = await readAttached(turn, path);
    const version = output.saw?.[0]?.version;
    const unchanged = version !== undefined && version === versionSeen(inContext(turn.log.events), path);
    return unchanged ? [say('Unchanged since you last saw it.')] : [say('Its text follows, as read shows it.'), output];
  } catch (error) {
    return [say(`It could not be read: ${messageOf(error)}`)];
  }
}

async function describeFolder(turn: Turn, folder: Place, open: boolean): Promise<ToolOutput[]> {
  const { listed, total, opened } = await filesOfFolder(turn.deps.vault, folder);
  const which =
    listed.length < total ? `The ${listed.length} latest of its ${total} files follow.` : 'Its files follow.';
  const notes = await Promise.all((open ? opened : []).map((note) => describeNote(turn, note, false, true)));
  // The list names no sources, so a file that turns private loses only its line.
  return [tag('attached_folder', folder.path, which), textOutput(listed.join('\n') || '(none)'), ...notes.flat()];
}

function describeSelection({ path }: Place, { text, lines }: Extract<Attachment, { kind: 'selection' }>): ToolOutput {
  const [head, body] = [`<selection path=${JSON.stringify(path)}>\n`, numberLines(text, lines[0])];
  return textOutput(`${head}${body}\n</selection>`, {
    saw: [{ path }],
    passages: [{ path, lines, span: [head.length, head.length + body.length] }],
  });
}

const fileTag = (name: string): string => `<attached_file name=${JSON.stringify(name)}>\n`;

async function pdfAsText({ deps, maxCharacters = Infinity }: Turn, name: string, base64: string): Promise<ToolOutput> {
  const text = await deps.media.pdfText(base64).then(
    ({ pages }) => pages.map((page) => `[page ${page.number}]\n${page.text ?? '(unreadable)'}`).join('\n'),
    (error: unknown) => `It could not be read: ${messageOf(error)}`,
  );
  const shown = clipped(text, Math.min(maxCharacters, MAX_PDF_CHARS), '\n[The rest is left out.]');
  return textOutput(`${fileTag(name)}${shown}\n</attached_file>`);
}

/** For a model that cannot take PDFs: the text of each in the chat that has none yet, whenever it was attached. */
function pdfsAsText(turn: Turn): Promise<ToolOutput[]> {
  const parts = toMessages(turn.log.events, { pdfs: true }).flatMap((message) =>
    message.role === 'user' ? message.content : [],
  );
  const texts = textsOf(parts);
  const pdfs = parts.filter((part) => part.type === 'pdf');
  const untold = pdfs.filter(
    ({ name }, at) =>
      pdfs.slice(0, at).filter((pdf) => pdf.name === name).length >=
      texts.filter((text) => text.startsWith(fileTag(name))).length,
  );
  return Promise.all(untold.map(({ name, base64 }) => pdfAsText(turn, name, base64)));
}

/** What the model is told of the attachments that need more than their own bytes, and the private ones held back. */
export async function describeAttachments(
  turn: Turn,
  attachments: readonly Attachment[],
  capabilities: ModelCapabilities,
): Promise<{ parts: ToolOutput[]; withheld: Withheld[] }> {
  const places = await Promise.all(
    attachments.map(async (one) => ('path' in one ? sendable(turn.deps.vault, one.path, one.at ?? Date.now()) : null)),
  );
  // Messages that were queued come together, often each with the same open note.
  const notes = attachments.map((one, at) =>
    one.kind === 'note' && !isMerelyOpen(one) && typeof places[at] === 'object' ? places[at]?.path : undefined,
  );
  const isRepeated = (at: number): boolean => notes[at] !== undefined && notes.indexOf(notes[at]) < at;
  // What is withheld or repeated counts towards no limit.
  const sent = attachments.filter((_, at) => typeof places[at] !== 'string' && !isRepeated(at));
  const withheld: Withheld[] = [];
  const maxFolders = isSmall(capabilities) ? 0 : MAX_FOLDERS_OPENED;
  const folders = sent.filter(({ kind }) => kind === 'folder');

  async function fromVault(attachment: InVault, place: Place | Withheld['why']): Promise<ToolOutput[]> {
    if (typeof place === 'string') {
      withheld.push({ path: attachment.path, why: place });
      return [WITHHELD];
    }
    if (attachment.kind === 'selection')
      return [await withFingerprints(turn.deps.vault, describeSelection(place, attachment))];
    if (attachment.kind === 'folder') return describeFolder(turn, place, folders.indexOf(attachment) < maxFolders);
    if (!sent.includes(attachment)) return [noteTag(attachment.active === true, place.path, 'As above.')];
    // A symlink that leaves the vault is left to the read tool, where the gate sees it.
    const open = !whyOnlyNamed(attachment, sent, capabilities) && place.zone !== 'outside' && !place.hidden;
    return describeNote(turn, place, attachment.active === true, open);
  }

  const parts = await Promise.all(
    attachments.map(async (attachment, at) => {
      if ('path' in attachment && places[at]) return fromVault(attachment, places[at]);
      if (attachment.kind === 'tag') return [textOutput(`<attached_tag>${attachment.tag}</attached_tag>`)];
      return [];
    }),
  );
  return { parts: [...parts.flat(), ...(capabilities.pdfs ? [] : await pdfsAsText(turn))], withheld };
}
