import * as z from 'zod/mini';
import { headingOf, headingSubpath } from '../../markdown/blocks';
import { documentKind, type Media, missingPageText } from '../../media/media';
import { asObsidianSpells, extensionOf } from '../../paths';
import { tryOr } from '../../platform/errors';
import { mayQuoteNotes, PrivateNames } from '../../privacy/private-names';
import { versionOf } from '../../text/file-text';
import { numberLines } from '../../text/numbered-lines';
import { defineTool, described } from '../../tools/define';
import { textOutput, type FileSeen, type Tool, type ToolOutput } from '../../tools/tool';
import { isSealed } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { locateAsked, needsConsent, plural, notFound, refusedCall, locateAgain } from '../access';
import { readFolder } from './read-folder';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 40_000;
const MAX_PAGES = 20;
const IMAGE = /^(png|jpe?g|gif|webp|avif|bmp)$/;

const count = (description: string): z.ZodMiniOptional<z.ZodMiniInt> =>
  z.optional(described(z.int().check(z.gte(0)), description));

const input = z.object({
  path: described(z.string().check(z.minLength(1)), 'Relative to the vault, with the extension.'),
  offset: count('The first line to return, from 1.'),
  limit: count(`How many lines to return, at most ${MAX_LINES}.`),
  column: count('Where to go on within a very long first line or page, from 1.'),
  pages: z.optional(
    described(z.union([z.string(), z.int()]), `For a PDF: "3" or "3-10". At most ${MAX_PAGES} at a time.`),
  ),
  encoding: z.optional(
    described(z.string(), 'For text that is not UTF-8, such as "shift_jis", "windows-1252" or "utf-16".'),
  ),
});

type Input = z.output<typeof input> & { maxCharacters: number };

export const readTool = (vault: Vault, media: Media): Tool =>
  defineTool({
    name: 'read',
    description:
      'Reads a note, any other text file, an image, or a PDF, Word, Excel, PowerPoint or EPUB file. Each line of text comes after its number and a tab, ' +
      'which are not part of the file. A long file comes in parts, each ending with how to get the next. To read ' +
      'several files, make the calls together. A folder gives the text of its notes.',
    parallel: true,
    input,
    async prepare(asked, { maxCharacters = Infinity, signal }) {
      const request = { ...asked, maxCharacters: Math.min(maxCharacters, MAX_CHARACTERS) };
      const place = await locateAsked(vault, request.path);
      const { path } = place;
      if (isSealed(place)) return refusedCall(path, [{ kind: 'read', place }]);
      return {
        summary: path,
        effects: [{ kind: 'read', place }],
        async run() {
          const { kind } = await locateAgain(vault, request.path, place);
          if (kind === 'absent') throw await notFound(vault, place);
          if (kind === 'folder') {
            if (needsConsent(place)) throw new Error(`${path} is a folder. Use list to see what is in it.`);
            return readFolder(vault, path, request, signal);
          }
          const bytes = await vault.read(path);
          if (extensionOf(path) === 'pdf') return readPdf(media, path, bytes, request);
          const format = documentKind(path);
          if (format) return readDocument(path, await media.documentText(bytes, format), request);
          if (IMAGE.test(extensionOf(path)))
            return { content: [{ type: 'image', ...(await media.fitImage(bytes)) }], saw: [{ path }] };
          const text = decode(path, bytes, request.encoding);
          const shown = place.hidden ? await withoutPrivateNames(vault, path, text) : text;
          const { stretch, ...output } = readText(path, shown, request);
          return {
            ...output,
            saw: [
              {
                path,
                version: await versionOf(bytes),
                ...(request.encoding && { encoding: request.encoding }),
                ...(shown !== text ? { part: true } : stretch && { part: true, stretch }),
              },
            ],
          };
        },
      };
    },
  });

/** Obsidian, its plugins and git keep the names of notes in dot-folders. */
async function withoutPrivateNames(vault: Vault, path: string, text: string): Promise<string> {
  const names = await PrivateNames.of(vault, [...(await vault.privatePaths()), ...(await vault.formerlyPrivate())]);
  if (mayQuoteNotes(vault, path) && names.namesNote(text))
    throw new Error(`${path} holds data about a private note, so it is closed to you. Go on without it.`);
  return names.hide(text, 'all');
}

function decode(path: string, bytes: Uint8Array, encoding = 'utf-8'): string {
  const text = tryOr(null, () => new TextDecoder(encoding, { fatal: true }).decode(bytes));
  if (text !== null && !text.includes('\0')) return text;
  throw new Error(
    `${path} is not ${encoding} text. If it is text in another encoding, read it with encoding set, for example to "shift_jis".`,
  );
}

/** At most `length` from an offset, ending between two characters. */
function portion(text: string, start: number, length: number): string {
  const part = text.slice(start, start + length);
  return /[\ud800-\udbff]$/.test(part) ? part.slice(0, -1) : part;
}

const lengthOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

/** `stretch` is set unless it is the whole text. */
function readText(
  path: string,
  text: string,
  { offset, limit, column, maxCharacters }: Input,
): ToolOutput & Pick<FileSeen, 'stretch'> {
  if (text === '') return textOutput(`[${path} is empty.]`);
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const [first, skipped] = [offset || 1, (column || 1) - 1];
  const firstLine = lines[first - 1];
  if (firstLine === undefined) throw new Error(`${path} has only ${plural(lines.length, 'line')}.`);
  if (skipped > firstLine.length) throw new Error(`Line ${first} has only ${firstLine.length} characters.`);

  const opening = portion(firstLine, skipped, maxCharacters);
  const isCut = skipped + opening.length < firstLine.length;
  const shown = [opening];
  let room = maxCharacters - opening.length;
  for (const line of isCut ? [] : lines.slice(first, first - 1 + Math.min(limit || MAX_LINES, MAX_LINES))) {
    if ((room -= line.length + 1) < 0) break;
    shown.push(line);
  }
  const last = first + shown.length - 1;
  const body = numberLines(shown.join('\n'), first).toWellFormed();
  const next = isCut ? `offset: ${first}, column: ${skipped + opening.length + 1}` : `offset: ${last + 1}`;
  const part = isCut ? `part of line ${first} (${firstLine.length} characters)` : `lines ${first}-${last}`;
  const footer =
    isCut || last < lines.length
      ? `\n\n[Incomplete: ${part} of ${lines.length} lines. To continue, read with ${next}.]`
      : '';
  const output = textOutput(body + footer, {
    passages: [{ path: asObsidianSpells(path), lines: [first, last], span: [0, body.length] }],
  });
  const start = lengthOf(lines.slice(0, first - 1)) + skipped;
  if (start === 0 && footer === '') return output;
  return { ...output, stretch: { start, end: start + lengthOf(shown) - Number(isCut), total: lengthOf(lines) } };
}

/** Its lines are ours, so the passages are its sections, which the user can find in the file. */
function readDocument(path: string, text: string, request: Input): ToolOutput {
  if (text === '') return textOutput(`[${path} has no text. It may hold only pictures.]`, { saw: [{ path }] });
  const { content, passages: [whole] = [] } = readText(path, text, request);
  const [first = 1, last = 0] = whole?.lines ?? [];
  const shown = content[0]?.type === 'text' ? content[0].text.split('\n') : [];
  const passages: NonNullable<ToolOutput['passages']> = [];
  let subpath: string | undefined;
  let start = 0;
  for (const [index, line] of text.split('\n').slice(0, last).entries()) {
    const title = headingOf(line)?.text;
    if (title) subpath = headingSubpath(title);
    if (index + 1 < first) continue;
    const end = start + (shown[index + 1 - first]?.length ?? 0);
    const open = title ? undefined : passages.at(-1);
    if (open?.lines) [open.lines[1], open.span[1]] = [index + 1, end];
    else passages.push({ path: asObsidianSpells(path), subpath, lines: [index + 1, index + 1], span: [start, end] });
    start = end + 1;
  }
  return { content, passages, saw: [{ path, part: true }] };
}

function pageRange(pages: Input['pages'] = '1-'): [number, number] {
  const [, from, dash, to] = /^\s*(\d+)\s*(-\s*(\d+)?)?\s*$/.exec(String(pages)) ?? [];
  const [first, last] = [Number(from), Number(to ?? (dash ? Infinity : from))];
  if (!(first >= 1 && last >= first)) throw new Error('Give pages as one page or one range, such as "3" or "3-10".');
  return [first, Math.min(last, first + MAX_PAGES - 1)];
}

async function readPdf(media: Media, path: string, bytes: Uint8Array, request: Input): Promise<ToolOutput> {
  const range = pageRange(request.pages);
  const { pageCount, pages } = await media.pdfText(bytes, range);
  if (range[0] > pageCount) throw new Error(`${path} has only ${pageCount} pages.`);
  const passages: NonNullable<ToolOutput['passages']> = [];
  let [body, next] = ['', ''];
  for (const { number, text } of pages) {
    if (body && body.length + (text?.length ?? 0) > request.maxCharacters) break;
    const skipped = body ? 0 : (request.column || 1) - 1;
    const part = portion(text ?? '', skipped, request.maxCharacters).toWellFormed();
    body += `[Page ${number} of ${pageCount}]\n`;
    if (part)
      passages.push({
        path: asObsidianSpells(path),
        subpath: `#page=${number}`,
        span: [body.length, body.length + part.length],
      });
    body += `${part || missingPageText(text)}\n\n`;
    next = number < pageCount ? `pages: "${number + 1}-"` : '';
    if (skipped + part.length < (text?.length ?? 0)) {
      next = `pages: "${number}-", column: ${skipped + part.length + 1}`;
      break;
    }
  }
  const footer = next ? `[Incomplete. To continue, read with ${next}.]` : '[End of the PDF.]';
  return textOutput(body + footer, { passages, saw: [{ path }] });
}
