import { lenientFrontMatterOf } from '../../markdown/front-matter';
import { mayEndInLink } from '../../markdown/partial-links';
import { inertLinks } from '../../markdown/reply-links';
import { yieldToUi } from '../../platform/yield-to-ui';
import { isInertDiagram } from './inert-diagram';
import { parseStructure } from './parser';

/** Invisible, yet enough to keep Obsidian and its plugins from recognising syntax where escapes do not work. */
const JOINER = '\u2060';

/** Any plugin can claim any fence, so only languages that are known to be merely highlighted keep their name. */
const PLAIN_LANGUAGES = new Set(
  `bash bat c c# c++ cpp cs csharp css csv console dart diff docker dockerfile elixir go graphql haskell html ini java
   javascript js json jsonc jsonl jsx kotlin latex lua make makefile markdown matlab md patch perl php plaintext
   powershell ps1 py python r rb regex rs ruby rust scala scss sh shell sql swift tex text toml ts tsx txt typescript
   xml yaml yml zsh`.split(/\s+/),
);

const FENCE = /^([\s>*+\d.)-]*?(?:`{3,}(?=[^`]*$)|~{3,})[ \t]*)([^\s`~]\S*)/;
const QUERY = /^(\s*)(?=\$?=)/;

/**
 * Reply text as it may be put into a note. Obsidian renders a note with every plugin's processors, and loads what it
 * embeds; what would run or fetch there is turned into plain text or a link, and all else is left as it is.
 */
export const inertMarkdown = (reply: string): string => inertSection(reply, false).text;

/** The same for the sections of one note, of which none can leave a code block open for the next. */
export async function inertNote(sections: readonly string[]): Promise<string> {
  const inert: string[] = [];
  let inDoubt = false;
  for (const section of sections) {
    await yieldToUi();
    const { text, doubtful } = inertSection(section, inDoubt);
    inert.push(text);
    inDoubt = doubtful;
  }
  return `${inert.join('\n\n')}\n`;
}

/** `inDoubt` says that the text before it may have left maths or a comment open. */
function inertSection(reply: string, inDoubt: boolean): { text: string; doubtful: boolean } {
  const text = reply.replace(/\r\n?/g, '\n').replaceAll('<%', `<${JOINER}%`);
  const lines = text.split('\n');
  const inert = [...lines];
  const code = parseStructure(text).filter(({ tag }) => tag === 'code');
  const fences = code.filter(({ type }) => type === 'fence');
  const inFence = new Set<number>();
  for (const { map } of fences) for (let line = map?.[0] ?? 0; line < (map?.[1] ?? 0); line++) inFence.add(line);
  // Inside maths, comments and properties, Obsidian does not take for code what a Markdown parser does.
  const doubtful =
    inDoubt || text.startsWith('---') || lines.some((line, index) => !inFence.has(index) && /\$\$|%%/.test(line));

  for (const [index, line] of lines.entries()) {
    if (!inFence.has(index)) inert[index] = inertProse(plainFence(line), doubtful);
    else if (doubtful) inert[index] = neutralize(plainFence(line));
  }
  for (const { map, content, markup, level } of fences) {
    const [first = 0, end = 0] = map ?? [];
    const opening = lines[first] ?? '';
    const isDiagram = FENCE.exec(opening)?.[2] === 'mermaid' && isInertDiagram(content) && !doubtful;
    if (!isDiagram) inert[first] = plainFence(inert[first] ?? '');
    // Left open, as by a stopped reply, a fence would turn the code after it in the note into prose.
    const closed = end - first - 1 > content.split('\n').length - Number(content === '' || content.endsWith('\n'));
    if (!closed && level === 0) inert.push(markup);
  }
  // Dataview also evaluates a code block that starts like an inline query.
  for (const { map, type } of code.filter(({ content }) => QUERY.test(content))) {
    let line = (map?.[0] ?? 0) + (type === 'fence' ? 1 : 0);
    while (inert[line]?.includes('=') === false) line++;
    inert[line] = inert[line]?.replace(/\$?=/, `${JOINER}$&`) ?? '';
  }
  // At the top of a note these would be its properties, and plugins load an address such as that of a `cover`.
  const properties = (text.startsWith('---') && lenientFrontMatterOf(text)?.yaml) || '';
  return { text: (/[/\\]{2}|https?:|script/i.test(properties) ? '\n' : '') + inert.join('\n'), doubtful };
}

function plainFence(line: string): string {
  return line.replace(FENCE, (whole, fence: string, language: string) =>
    PLAIN_LANGUAGES.has(language.toLowerCase()) ? whole : `${fence}text ${language}`,
  );
}

/** For text that may or may not be taken as code: it looks the same, and is inert either way. */
const neutralize = (code: string): string =>
  code.replace(/<(?=[a-z/!?])|!(?=\[)/gi, `$&${JOINER}`).replace(/`\s*(?=\$?=)/g, `$&${JOINER}`);

/** An escape, a code span, or a run of backticks that opens none on this line. */
const CODE_SPAN = /\\.|(`+)(?!`)(.*?[^`])\1(?!`)|`+/g;

function inertProse(line: string, doubtful: boolean): string {
  let inert = '';
  let prose = '';
  let from = 0;
  for (const { 0: whole, 1: ticks, 2: code, index } of line.matchAll(CODE_SPAN)) {
    if (whole.startsWith('\\')) continue;
    prose += line.slice(from, index);
    inert += inertText(line.slice(from, index));
    from = index + whole.length;
    if (code === undefined) inert += whole.replaceAll('`', '\\`');
    else {
      const inMaths = prose.includes('$') && line.includes('$', index);
      const safe = doubtful || inMaths || code.includes('|') || mayEndInLink(prose) ? neutralize(code) : code;
      inert += `${ticks}${safe.replace(QUERY, `$1${JOINER}`)}${ticks}`;
    }
  }
  return inert + inertText(line.slice(from));
}

const inertText = (text: string): string =>
  inertLinks(text).replace(/<(?=[a-z/!?])(?!(?:https?:\/\/|mailto:)[^\s<>]*>|br ?\/?>)/gi, '&lt;');
