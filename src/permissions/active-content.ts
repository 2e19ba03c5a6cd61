import markdownIt, { type MarkdownIt, type Token } from 'markdown-it';
import { parseCanvas } from '../markdown/canvas';
import { frontMatterOf } from '../markdown/front-matter';
import { firstAddressIn } from '../markdown/partial-links';
import { parseYaml } from '../markdown/yaml';
import { extensionOf } from '../paths';
import { shouldYield, yieldToUi } from '../platform/yield-to-ui';
import { withoutBom } from '../text/bom';
import type { ActiveContent } from '../vault/vault';
import { addCss, addHtml, isRemote } from './active-html';

const SCRIPT_FENCE =
  /^(dataviewjs|datacore[jt]sx?|js-engine|meta-bind|templater|button|run-|customjs|jsx:|js\s+quickadd|python-?run)/i;
/** Queries and diagrams can put an address together, so anything that could show an image counts. */
const QUERY_FENCE = /^(dataview|base|mermaid|tasks|cardlink|embed|leaflet|custom-frames)\b/i;
const MAY_EMBED = /!\[|<[a-z](?:(?!<[a-z])[^>])*=|\b(image|embed|html)\s*[(:]|\b(img|favicon|url):|url\(/i;
/** Blocks that plugins render as Markdown. */
const MARKDOWN_FENCE = /^(ad-|tabs?\b|col(umns?|-md)?\b)/i;
const ACTIVE_FENCE = new RegExp([SCRIPT_FENCE, QUERY_FENCE, MARKDOWN_FENCE].map(({ source }) => source).join('|'), 'i');
const IMAGE_PROPERTY = /image|img|cover|banner|thumb|poster|icon|avatar|photo|picture|logo|background|artwork/i;
const IMAGE_ADDRESS = /\.(png|jpe?g|gif|webp|avif|svg|bmp)(?=$|[?#])/i;
const MAX_DEPTH = 8;

/** It parses blocks only. Their text is parsed one at a time, so that a long note does not hold up the interface. */
function createParser(html: boolean, without: string[]): MarkdownIt {
  const instance = markdownIt({ html, maxNesting: 200 }).disable(['inline', ...without]);
  instance.validateLink = () => true;
  return instance;
}

// Obsidian's reading view and editor each differ from CommonMark, so a note is parsed in several ways.
const PARSERS = [
  createParser(true, []),
  createParser(true, ['code', 'html_block', 'table']),
  createParser(false, ['code']),
];
const WITHOUT_CODE = createParser(true, ['code', 'html_block', 'fence', 'backticks']);

export async function activeContentOf(path: string, text: string): Promise<ActiveContent> {
  const found: ActiveContent = { scripts: [], remotes: [] };
  const extension = extensionOf(path);
  const source = withoutBom(text);
  if (extension === 'md') await addNote(source, found, 0);
  else if (extension === 'canvas') await addCanvas(source, found);
  else if (extension === 'base') addBase(source, found);
  else if (extension === 'css') addCss(source, found);
  else if (/^(svg|x?html?)$/.test(extension)) addHtml(source, found, () => {});
  // A note can run a script from anywhere in the vault.
  else if (/^[cm]?[jt]sx?$/.test(extension)) found.scripts.push(source);
  return found;
}

async function addNote(text: string, found: ActiveContent, depth: number): Promise<void> {
  // Templater ignores Markdown syntax, code blocks included.
  found.scripts.push(...(text.match(/<%[^]*?(?:%>|$)/g) ?? []));
  const matter = frontMatterOf(text);
  if (matter) await addProperties(text.slice(matter.start, matter.end), found, depth);
  await addMarkdown(text.slice(matter?.body ?? 0), found, depth);
}

/** A quick check that skips the slow parse for notes without HTML, images or executable code. */
const mayBeActive = (text: string): boolean =>
  /<[a-z]|\$=|=(?<=(^|`)[\s>*+\d.)-]*=)/im.test(text) ||
  (text.includes('![') && /\][(:]/.test(text)) ||
  [...text.matchAll(/(?:`{3,}|~{3,})[^\S\r\n]*/g)].some(({ 0: fence, index }) =>
    ACTIVE_FENCE.test(text.slice(index + fence.length)),
  );

async function addMarkdown(text: string, found: ActiveContent, depth: number): Promise<void> {
  if (!mayBeActive(text)) return;
  if (depth > MAX_DEPTH) return void found.scripts.push(text);
  for (const markdown of PARSERS) await addParsed(markdown, text, found, depth);

  // A comment or formula can swallow a backtick, which makes apparently quoted code run. Such matches get a prefix, so
  // that unquoting an existing example still counts as adding active content.
  const ambiguous: ActiveContent = { scripts: [], remotes: [] };
  if (/%%|\$/.test(text)) {
    await addParsed(WITHOUT_CODE, text, ambiguous, depth);
    ambiguous.scripts.push(...(text.match(/`\s*\$=[^`]*/g) ?? []));
  }
  for (const { 0: fence, 1: info = '', index } of text.matchAll(/(?:`{3,}|~{3,})(?=[ \t]*([^\n`]{0,40}))/g)) {
    if (SCRIPT_FENCE.test(info))
      ambiguous.scripts.push(text.slice(index + fence.length).split(new RegExp(`^[ \\t>]*${fence}`, 'm'), 1)[0] ?? '');
  }
  const live = new Set(found.remotes);
  found.remotes.push(
    ...ambiguous.remotes.filter((address) => !live.has(address)).map((address) => `quoted ${address}`),
  );
  found.scripts.push(...ambiguous.scripts.map((code) => `quoted ${code}`));
}

async function addParsed(markdown: MarkdownIt, text: string, found: ActiveContent, depth: number): Promise<void> {
  const addCode = (code: string): void => {
    if (/^\s*\$=/.test(code)) found.scripts.push(code);
    else if (/^\s*=/.test(code) && MAY_EMBED.test(code)) found.remotes.push(code);
  };
  // Any number of images can refer to one long address.
  const images = new Set<string>();
  const addToken = (token: Token): void => {
    const { type, content, children } = token;
    const source = type === 'image' ? String(token.attrGet('src')) : '';
    if (images.size < images.add(source).size && isRemote(source.replace(/%5C/gi, '/'))) found.remotes.push(source);
    if (type === 'fence' || type === 'code_block' || type === 'code_inline') addCode(content);
    if (type === 'html_block' || type === 'html_inline') addHtml(content, found, addCode);
    // The text between two inline tags can be a stylesheet or code.
    if (children?.some((child) => child.type === 'html_inline'))
      addHtml(content.replace(/`[^`]*`/g, ''), found, addCode);
    children?.forEach(addToken);
  };

  const env = {};
  await yieldToUi();
  for (const block of markdown.parse(text, env)) {
    if (block.type === 'fence') await addFence(block.info.trim(), block.content, found, depth);
    if (block.type === 'inline' && /[<`]|!\[/.test(block.content))
      markdown.inline.parse(block.content, markdown, env, (block.children = []));
    addToken(block);
    if (shouldYield()) await yieldToUi();
  }
}

async function addFence(info: string, code: string, found: ActiveContent, depth: number): Promise<void> {
  if (SCRIPT_FENCE.test(info) || (/^tasks\b/i.test(info) && /by\s+function|\{\{/i.test(code)))
    found.scripts.push(`${info}\n${code}`);
  else if (QUERY_FENCE.test(info) && MAY_EMBED.test(code)) found.remotes.push(code);
  else if (MARKDOWN_FENCE.test(info)) await addMarkdown(code, found, depth + 1);
}

/** An address in `source` or `url` is only a link. Under `cover` and the like, bases and plugins load it. */
async function addProperties(yaml: string, found: ActiveContent, depth: number): Promise<void> {
  const add = async (value: unknown, key: string): Promise<void> => {
    if (typeof value === 'object' && value)
      for (const [name, item] of Object.entries(value)) await add(item, `${key}.${name}`);
    if (typeof value !== 'string') return;
    if (/onload-script/i.test(key)) found.scripts.push(value);
    const address = firstAddressIn(value) ?? value;
    if (
      /[\\/]|^\s*https?:/i.test(address) &&
      isRemote(address) &&
      (IMAGE_PROPERTY.test(key) || IMAGE_ADDRESS.test(address))
    )
      found.remotes.push(address);
    await addMarkdown(value, found, depth + 1);
  };
  try {
    await add(parseYaml(yaml), '');
  } catch {
    // Broken properties may be shown as text.
    await addMarkdown(yaml, found, depth + 1);
  }
}

async function addCanvas(json: string, found: ActiveContent): Promise<void> {
  const cards: string[] = [];
  try {
    parseCanvas(json, (key, value) => {
      if (key === 'text') cards.push(value);
      else if (key === 'url' || (/^(file|background)$/.test(key) && isRemote(value))) found.remotes.push(value);
    });
  } catch {
    // Obsidian opens nothing of a canvas that is not JSON.
  }
  for (const card of cards) await addNote(card, found, 0);
}

function addBase(yaml: string, found: ActiveContent): void {
  const add = (value: unknown, key: string): void => {
    if (typeof value === 'object' && value) Object.entries(value).forEach(([name, item]) => add(item, name));
    else if (typeof value === 'string' && (key === 'image' || MAY_EMBED.test(value))) found.remotes.push(value);
  };
  try {
    add(parseYaml(yaml), '');
  } catch {
    // Obsidian does not open a base that is not YAML.
  }
}
