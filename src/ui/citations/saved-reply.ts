/** A reply as a note that holds its evidence by itself: ordinary links, and the quotes in footnotes. */
import type { Citation } from '../../chat/view';
import type { FileAt, Reading, Source } from '../../citations/anchor';
import { attachmentName } from '../../citations/attached';
import { sourceAt } from '../../citations/cited';
import { subpathNear } from '../../citations/place';
import { citationText } from '../../i18n/citations';
import { claimText } from '../../i18n/claims';
import { listOf } from '../../i18n/messages';
import { replies } from '../../i18n/replies';
import { CHAT_WIKI_LINK, linksIn, MARKDOWN_LINK, splitLink, WIKI_LINK } from '../../markdown/link-syntax';
import { plainExcerpt } from '../../markdown/partial-links';
import { CITED_LINES } from '../../markdown/reply-links';
import { headingsIn } from '../../markdown/sections';
import { sendable } from '../../privacy/sendable';
import { findUnsourced, type Unsourced } from '../claims/unsourced';
import { CITATION_MARK, markCitations, withoutMarks } from '../markdown/citation-marks';
import { claimBetween } from '../markdown/destination';
import { withDollarMaths } from '../markdown/dollar-maths';
import { inertNote } from '../markdown/export';
import { FileNames } from '../markdown/file-names';
import { parseStructure } from '../markdown/parser';
import {
  citesUnseen,
  findFiles,
  labelOf,
  pathsMeant,
  readingMeant,
  type Reference,
  resolveTarget,
  withFilesRead,
} from '../markdown/references';
import type { Services } from '../services';
import { excerptOf } from './excerpt';
import { standingOf } from './standing';

export interface ReplyPart {
  text: string;
  citations: readonly Citation[];
  readings: readonly Reading[];
}

/** A reference as it stands in a line. */
interface Written {
  start: number;
  end: number;
  reference: Reference;
  label?: string;
}

const QUOTE_LENGTH = 1000;
const CODE_OR_LINK = new RegExp(String.raw`(\x60+).*?\1|!?${CHAT_WIKI_LINK}|!?${MARKDOWN_LINK}|https?://\S+`, 'g');
const ANY_LINK = new RegExp(`${WIKI_LINK}|${MARKDOWN_LINK}`, 'g');

/** A wikilink is left whole. */
const labelIn = (link: string): string => (link.endsWith(')') ? link.slice(1, link.indexOf('](')) : link);

/** Its links, and the bare file names that cite lines. Code, embeds and web addresses are left as they are. */
function referencesIn(line: string, files: FileNames): Written[] {
  const links = [...line.matchAll(CODE_OR_LINK)].flatMap(({ 0: whole, 2: wiki, index: start }): Written | [] => {
    const end = start + whole.length;
    if (!whole.startsWith('[')) return [];
    if (wiki)
      return { start, end, reference: resolveTarget(splitLink(wiki).target, files), label: splitLink(wiki).alias };
    const [link] = linksIn(whole);
    const label = labelIn(whole);
    return link ? { start, end, reference: resolveTarget(link.target + link.subpath.text, files), label } : [];
  });
  const prose = line.replace(CODE_OR_LINK, (whole) => ' '.repeat(whole.length));
  return [...links, ...findFiles(prose, files).filter(({ reference }) => reference.lines)].sort(
    (a, b) => a.start - b.start,
  );
}

/** On one line, and with nothing that Obsidian would take for a link, a tag, code, maths or a comment. */
const literal = (text: string): string =>
  text
    .replace(/(?:^|\s)\^[a-z\d-]+ *$/gim, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/[\\`[\]$]|(?<!\S)#(?=\S)|%(?=%)|(?<=%)%/g, '\\$&');

/** The model can read the saved note, so it gets neither the text nor the new name of a note that has turned private. */
async function isPrivate({ vault }: Services, { path, at }: FileAt): Promise<boolean> {
  if (attachmentName(path)) return false;
  const place = await sendable(vault, path, at);
  return place === 'private' || (place === 'lost' && (await vault.formerlyPrivate(at)).includes(path));
}

/** `target` is undefined once the file is gone: a link would lead to a namesake, or create a note. */
async function placeOf(services: Services, source: Source): Promise<{ target?: string; remark?: string }> {
  const standing = await standingOf(services, source);
  if (standing.kind === 'gone') return { remark: citationText.sinceRemoved() };
  if (standing.kind === 'attached') return {};
  const { path, extension } = standing.file;
  const name = path.replace(/\.md$/, '');
  if (standing.kind === 'changed') return { target: name, remark: citationText.sinceChanged() };
  const [span] = extension === 'md' ? standing.spans : [];
  return { target: name + (span ? subpathNear(standing.text, span) : (standing.subpath ?? '')) };
}

/** What a private note lacks says something of it too. */
async function keptMarks(services: Services, marks: Unsourced[]): Promise<Unsourced[]> {
  const hidden = await Promise.all(
    marks.map(({ cited }) => Promise.all(cited.map((file) => isPrivate(services, file)))),
  );
  return marks.filter((_, at) => !hidden[at]?.includes(true));
}

class Footnotes {
  private readonly texts: string[] = [];

  /** A `prefix` keeps them apart from the reply's own. */
  constructor(private readonly prefix: string) {}

  /** Returns its mark. */
  add(text: string): string {
    if (!this.texts.includes(text)) this.texts.push(text);
    return `[^${this.prefix}${this.texts.indexOf(text) + 1}]`;
  }

  get definitions(): string[] {
    return this.texts.map((text) => `${this.add(text)}: ${text}`);
  }
}

async function savedPart(
  services: Services,
  part: ReplyPart,
  vaultFiles: FileNames,
  notes: Footnotes,
): Promise<string> {
  const { citations, readings } = part;
  const files = withFilesRead(vaultFiles, readings);
  const unsourced = await keptMarks(
    services,
    await findUnsourced(part.text, { files: () => files, readings: () => readings }),
  );

  /** Without it, a citation of lines that the model made up would pass for a true one once it is a plain link. */
  function doubt(reference: Reference): string {
    const paths = pathsMeant(reference, readings);
    const isUnseen = paths.length > 0 && paths.every((path) => citesUnseen(reference, path, readings));
    return isUnseen ? ` (${replies.unread()})` : '';
  }

  async function saved(line: string, { start, end, reference, label }: Written): Promise<string> {
    const last = readingMeant(reference, readings);
    if (!last) return line.slice(start, end);
    const prose = (text: string): string => withoutMarks(text).replace(ANY_LINK, '');
    const claim = claimBetween(prose(line.slice(0, start)), prose(line.slice(end)));
    const source = sourceAt(readings, last, reference, claim);
    if (await isPrivate(services, source.reading)) return line.slice(start, end);

    const { target, remark } = await placeOf(services, source);
    const bar = /^[\s>]*\|/.test(line) || line.slice(start, end).includes('\\|') ? '\\|' : '|';
    const link = target ? `[[${target}${label ? bar + label : ''}]]` : (label ?? literal(labelOf(reference)));
    if (source.anchors.length === 0) return link;
    const quote = literal(excerptOf(source.anchors, claim, QUOTE_LENGTH).join(''));
    const name = attachmentName(last.path);
    const origin = target ? `[[${target}]]` : literal(name ? citationText.attached({ name }) : last.path);
    return link + notes.add(`“${quote}” — ${origin}${remark ? ` (${remark})` : ''}`);
  }

  function webNote(index: string): string {
    const { title, quote, url } = citations[Number(index)] ?? {};
    const address = url && URL.canParse(url) ? `<${new URL(url).href}>` : '';
    return notes.add(
      [quote && `“${literal(quote.trim())}” —`, literal(title ?? ''), address].filter(Boolean).join(' '),
    );
  }

  function markFor(id: string): string {
    const missing = id.startsWith('?') ? unsourced[Number(id.slice(1))]?.missing : undefined;
    return missing ? ` (${claimText.mark()}: ${literal(listOf(missing))})` : webNote(id);
  }

  const text = withDollarMaths(markCitations(part.text, citations, unsourced)).replace(/\r\n?/g, '\n');
  const code = parseStructure(text).flatMap(({ tag, map }) => (tag === 'code' && map ? [map] : []));
  const lines: string[] = [];
  for (const [number, line] of text.split('\n').entries()) {
    const isCode = code.some(([first, end]) => first <= number && number < end);
    const between = (start: number, end?: number): string =>
      line.slice(start, end).replace(CITATION_MARK, (_, id: string) => (isCode ? '' : markFor(id)));
    let [done, from] = ['', 0];
    for (const written of isCode ? [] : referencesIn(line, files)) {
      done += between(from, written.start) + (await saved(line, written)) + doubt(written.reference);
      from = written.end;
    }
    lines.push(done + between(from));
  }
  return lines.join('\n');
}

/** The note's text, and the reply's first heading if it has one. No source is changed for it. */
export async function savedReply(services: Services, parts: ReplyPart[]): Promise<{ title?: string; text: string }> {
  const whole = parts.map(({ text }) => text).join('\n\n');
  const notes = new Footnotes(whole.includes('[^') ? 'source-' : '');
  const files = new FileNames();
  for (const { path } of services.app.vault.getFiles()) files.add(path);
  const sections: string[] = [];
  for (const part of parts) sections.push(await savedPart(services, part, files, notes));
  const heading = (headingsIn(whole)[0]?.text ?? '').replace(ANY_LINK, (link) =>
    CITED_LINES.test(link) ? '' : labelIn(link),
  );
  return {
    title: plainExcerpt(heading.replaceAll('`', '')) || undefined,
    text: await inertNote([...sections, notes.definitions.join('\n')].filter(Boolean)),
  };
}
