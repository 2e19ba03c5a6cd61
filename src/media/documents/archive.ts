/** Word, Excel, PowerPoint and EPUB files are zip archives of XML parts. */
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { decodeHTML } from 'entities/decode';
import { unzipSync } from 'fflate';

/** Of the parts that hold text, unpacked. Pictures are not unpacked. */
const MAX_MB = 50;
const TEXT_PART = /\.(xml|rels|opf|x?html?)$/i;
/** Office wraps a file with a password in the container of its older formats. */
const OLD_CONTAINER = [0xd0, 0xcf, 0x11, 0xe0];

/** Its message is for the user, unlike that of a parser. */
export class UnreadableDocument extends Error {}

export interface Archive {
  paths: string[];
  /** Empty if there is no such part. */
  text(path: string): string;
  /** The root element of a part, if there is one. */
  part(path: string): XmlElement | undefined;
}

export function openArchive(bytes: Uint8Array): Archive {
  if (OLD_CONTAINER.every((byte, at) => bytes[at] === byte))
    throw new UnreadableDocument('The file needs a password, or is in a format from before 2007. Save it anew.');
  let total = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!TEXT_PART.test(name)) return false;
      if ((total += originalSize) <= MAX_MB * 2 ** 20) return true;
      throw new UnreadableDocument(`The file holds over ${MAX_MB} MB of text and markup, which is the limit.`);
    },
  });
  const text = (path: string): string => new TextDecoder().decode(parts[path]);
  return {
    paths: Object.keys(parts),
    text,
    part(path) {
      const xml = text(path);
      // Books use HTML's names for characters.
      return xml
        ? (parseXml(xml, { resolveUndefinedEntity: (name) => decodeHTML(name) }).root ?? undefined)
        : undefined;
    },
  };
}

/** The path of the part that a reference in another part names. */
export const resolvePart = (from: string, reference = ''): string =>
  decodeURIComponent(new URL(reference, `file:///${from}`).pathname.slice(1));

/** Programs differ in the prefixes that they give to namespaces. */
export const localName = ({ name }: XmlElement): string => name.slice(name.indexOf(':') + 1);

export const childrenOf = (element: XmlElement | undefined, name?: string): XmlElement[] =>
  (element?.children ?? [])
    .filter((child) => child instanceof XmlElement)
    .filter((child) => name === undefined || localName(child) === name);

/** The outermost elements of that name, at any depth. */
export const findAll = (element: XmlElement | undefined, name: string): XmlElement[] =>
  childrenOf(element).flatMap((child) => (localName(child) === name ? [child] : findAll(child, name)));

/** An attribute that has a prefix, such as `w:val` or `r:id`. */
export const prefixed = (element: XmlElement | undefined, name: string): string | undefined =>
  Object.entries(element?.attributes ?? {}).find(([key]) => key.endsWith(`:${name}`))?.[1];

/** The parts to which an Office part refers, or with '' the archive itself. */
export function relationsOf(archive: Archive, path: string): { id?: string; type: string; path: string }[] {
  return childrenOf(archive.part(path.replace(/[^/]*$/, '_rels/$&.rels')))
    .filter(({ attributes }) => attributes.TargetMode !== 'External')
    .map(({ attributes: { Id, Type = '', Target } }) => ({
      id: Id,
      type: Type.slice(Type.lastIndexOf('/') + 1),
      path: resolvePart(path, Target),
    }));
}

export const relatedPath = (archive: Archive, from: string, type: string): string =>
  relationsOf(archive, from).find((relation) => relation.type === type)?.path ?? '';
