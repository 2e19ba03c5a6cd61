import * as z from 'zod/mini';
import { asObsidianSpells } from '../../paths';
import { tryOr } from '../../platform/errors';
import { sortYielding } from '../../platform/yield-to-ui';
import { escapeRegExp } from '../../text/escape-regexp';
import { defineTool, described, optionalText } from '../../tools/define';
import { textOutput, type Tool, type ToolOutput } from '../../tools/tool';
import { needsMetadata, type NoteFilter } from '../../vault/note-filter';
import { isSealed } from '../../vault/place';
import type { GrepQuery, GrepResult, Vault } from '../../vault/vault';
import { locateAsked, plural, shortList, needsConsent, notFound, refusedCall } from '../access';
import { filterFields } from '../filter-input';
import { filtered } from './list';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;
const MAX_CONTEXT = 10;

const JAPANESE = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const HAS_TWO_WIDTHS = '[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]';
/** Japanese notes write 30名 or ３０名 as it comes, and a search for one would pass for a search for both. */
const ONE_WIDTH = new RegExp(`${HAS_TWO_WIDTHS}${JAPANESE}|${JAPANESE}${HAS_TWO_WIDTHS}`, 'u');
const WIDTH_REMARK = '\n[Digits and letters were matched in one width only. For both, write [3３] or [\\d０-９].]';

const input = z.object({
  pattern: described(
    z.string().check(z.minLength(1), z.maxLength(10_000)),
    'A JavaScript regular expression, matched within each line.',
  ),
  literal: z.optional(described(z.boolean(), 'Take the pattern as plain text.')),
  case_sensitive: z.optional(described(z.boolean(), 'Case is ignored by default.')),
  path: optionalText('Only this file or folder.'),
  ...filterFields,
  context: z.optional(
    described(z.int().check(z.gte(0)), `Lines to show on each side of a match, at most ${MAX_CONTEXT}.`),
  ),
  files_only: z.optional(described(z.boolean(), 'Give only the files, each with its count of matching lines.')),
  offset: z.optional(described(z.int().check(z.gte(0)), 'How many matches to skip.')),
  limit: z.optional(
    described(z.int().check(z.gte(1)), `How many to return: ${DEFAULT_LIMIT} by default, at most ${MAX_LIMIT}.`),
  ),
});

export const grepTool = (vault: Vault): Tool =>
  defineTool({
    name: 'grep',
    description:
      'Finds every line that matches a pattern in the text files of the vault, with its line number. Use it for ' +
      'exact words, links and tasks, and when you need all occurrences. It cuts long lines, so it is no way to read. Use search for topics and for PDFs.',
    parallel: true,
    input,
    async prepare(request, { signal }) {
      const asked = (request.path ?? request.folder ?? '').replace(/^\/$/, '');
      const place = await locateAsked(vault, asked);
      if (isSealed(place)) return refusedCall(asked, [{ kind: 'read', place }]);
      if (needsConsent(place))
        throw new Error(`grep covers only the files that Obsidian shows. For ${place.path}, use read or shell.`);
      const query = queryOf(request);
      return {
        summary: request.pattern,
        effects: [{ kind: 'read', place }],
        async run() {
          if (place.kind === 'absent') throw await notFound(vault, place);
          const { paths, caveat } = await toSearch(vault, { ...request, folder: asObsidianSpells(place.path) }, signal);
          if (paths.length === 0) return textOutput(`[No file passes the filters, so nothing was searched.]${caveat}`);
          const found = await vault.grep(paths, query, signal);
          return report(found, query, caveat + (ONE_WIDTH.test(request.pattern) ? WIDTH_REMARK : ''));
        },
      };
    },
  });

/**
 * With no filter this is every file: `Vault.grep` leaves the private ones out, and need not check those that cannot
 * match. A filter is tried on open files only, since whether any passes would tell of a private name.
 */
async function toSearch(
  vault: Vault,
  filter: NoteFilter,
  signal: AbortSignal,
): Promise<{ paths: string[]; caveat: string }> {
  if (!filter.folder && !filter.glob && !needsMetadata(filter))
    return { paths: await sortYielding(vault.links.targets(), (a, b) => (a < b ? -1 : 1)), caveat: '' };
  const { notes, caveat } = await filtered(vault, filter, false, signal);
  return { paths: notes.map(({ path }) => path), caveat };
}

/** Unicode mode is slower and refuses loose escapes such as `\-`, so it is used only where it matters. */
function needsUnicodeMode(source: string): boolean {
  if (/\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source)) return true;
  // Without it, "any one character" is half of an emoji.
  const countsCharacters = /((?<!\\)\.|\\[SWD]|\[\^[^\]]*\])(?![*+])/.test(source);
  return tryOr(false, () => countsCharacters && new RegExp(source, 'u').unicode);
}

function queryOf(request: z.output<typeof input>): GrepQuery {
  const { literal, case_sensitive, offset = 0, limit = DEFAULT_LIMIT, context = 0, files_only = false } = request;
  const pattern = request.pattern.normalize('NFC');
  // Models often bring this flag along from other dialects.
  const source = literal ? escapeRegExp(pattern) : pattern.replace(/^\(\?i\)/, '');
  const caseFlag = case_sensitive && (literal || source === pattern) ? '' : 'i';
  const flags = caseFlag + (needsUnicodeMode(source) ? 'u' : '');
  try {
    new RegExp(source, flags);
  } catch (error) {
    throw new Error(`${(error as Error).message}. Escape the special characters, or set literal: true.`);
  }
  return {
    source,
    flags,
    offset,
    limit: Math.min(limit, MAX_LIMIT),
    context: Math.min(context, MAX_CONTEXT),
    filesOnly: files_only,
  };
}

function report(
  { files, total, returned, skipped, misread }: GrepResult,
  { offset, filesOnly }: GrepQuery,
  caveat: string,
): ToolOutput {
  const passages: NonNullable<ToolOutput['passages']> = [];
  let text = '';
  for (const { path, matches, lines } of files) {
    text += filesOnly ? `${path}\t${matches}\n` : `${text && '\n'}${path}\n`;
    for (const [index, { number, text: line }] of lines.entries()) {
      const start = text.length;
      text += `${number}\t${line}\n`;
      const running = lines[index - 1]?.number === number - 1 ? passages.pop() : undefined;
      passages.push({
        path,
        lines: [running?.lines?.[0] ?? number, number],
        span: [running?.span[0] ?? start, text.length - 1],
      });
    }
  }
  const end = offset + returned;
  const found =
    total.lines > 0 ? `${plural(total.lines, 'matching line')} in ${plural(total.files, 'file')}.` : 'No matches.';
  const more =
    end < (filesOnly ? total.files : total.lines)
      ? ` Incomplete: narrow the search, or continue with offset: ${end}.`
      : '';
  const unsearched =
    skipped.length > 0 ? `\nToo large to search, but read can open them:\n${shortList(skipped, 10)}` : '';
  const encoded = misread.filter((path) => !skipped.includes(path));
  const missed =
    encoded.length > 0
      ? `\nNot UTF-8, so matches may be missing. Use read with encoding:\n${shortList(encoded, 10)}`
      : '';
  const saw = filesOnly ? [] : files.map(({ path }) => ({ path }));
  return textOutput(`${text && `${text}\n`}[${found}${more}]${unsearched}${missed}${caveat}`, { passages, saw });
}
