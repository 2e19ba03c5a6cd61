import { XmlElement, XmlText } from '@rgrove/parse-xml';
import { childrenOf, findAll, localName, resolvePart, UnreadableDocument, type Archive } from './archive';
import { heading, joinBlocks, paragraph, PICTURE, tableRow } from './layout';

const NOT_TEXT = /^(head|script|style|rt|rp)$/;
const BLOCK = /^(body|p|div|section|article|aside|header|footer|nav|blockquote|[ou]l|li|d[ltd]|pre|figure|table|h\d)$/;
/** Without these, a power would join its base and struck text would stand. */
const KEPT_TAG = /^(sup|del|s)$/;

const described = (text: string): string => (text.trim() ? ` (${text.trim()})` : '');

function textOf(node: XmlElement['children'][number]): string {
  if (node instanceof XmlText) return node.text.replace(/[ \t\r\n]+/g, ' ');
  if (!(node instanceof XmlElement) || NOT_TEXT.test(localName(node))) return '';
  const name = localName(node);
  const text = node.children.map(textOf).join('');
  // A rare character is often a picture, with the character as its description.
  if (name === 'img' || name === 'svg') return PICTURE + described(node.attributes.alt ?? text);
  if (KEPT_TAG.test(name) && text.trim()) return `<${name}>${text}</${name}>`;
  return text + (name === 'br' || BLOCK.test(name) ? '\n' : '');
}

function blocksOf(element: XmlElement): string[] {
  const name = localName(element);
  if (/^h\d$/.test(name)) return [heading(Number(name[1]), textOf(element))];
  if (name === 'pre') return [paragraph(element.text)];
  if (name === 'table')
    return [
      findAll(element, 'tr')
        .map((row) => tableRow(childrenOf(row).map(textOf)))
        .join('\n'),
    ];
  const blocks: string[] = [];
  let inline = '';
  for (const child of element.children) {
    if (child instanceof XmlElement && BLOCK.test(localName(child))) {
      blocks.push(paragraph(inline), joinBlocks(blocksOf(child)));
      inline = '';
    } else inline += textOf(child);
  }
  return [(name === 'li' ? '- ' : '') + joinBlocks([...blocks, paragraph(inline)])];
}

export function bookText(archive: Archive): string {
  const path = findAll(archive.part('META-INF/container.xml'), 'rootfile')[0]?.attributes['full-path'] ?? '';
  const contents = archive.part(path);
  if (!contents) throw new Error('It has no list of contents.');
  const paths = new Map(findAll(contents, 'item').map(({ attributes: { id, href } }) => [id, resolvePart(path, href)]));
  const chapters = findAll(contents, 'itemref').map(({ attributes }) => paths.get(attributes.idref) ?? '');
  // Books that anyone can read may still encrypt their fonts.
  const encrypted = findAll(archive.part('META-INF/encryption.xml'), 'CipherReference');
  if (encrypted.some(({ attributes }) => chapters.includes(resolvePart('', attributes.URI))))
    throw new UnreadableDocument('The book is copy-protected (DRM).');
  return joinBlocks(chapters.flatMap((chapter) => childrenOf(archive.part(chapter), 'body').flatMap(blocksOf)));
}
