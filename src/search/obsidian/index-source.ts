import { resolveSubpath, type App, type CachedMetadata, type Reference, type TFile } from 'obsidian';
import { canvasLinks, canvasText } from '../../markdown/canvas';
import { splitTarget } from '../../markdown/link-syntax';
import { documentKind, needsExtraction, type Media } from '../../media/media';
import { asVaultPath, extensionOf } from '../../paths';
import { mapYielding } from '../../platform/yield-to-ui';
import { textOf } from '../../text/file-text';
import type { Files, FileText } from '../../vault/disk';
import { factsIn } from '../../vault/obsidian/metadata';
import { isOpen, isSealed, type Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import type { StampedMetadata } from '../engine/engine';
import { hasText, type Link } from '../engine/link-graph';
import type { BrokenSubpath } from '../engine/reports';
import type { Pages } from '../engine/text-index';

/** A larger note is found by its name and links alone. */
const MAX_NOTE_BYTES = 20 * 2 ** 20;

/** Japanese wraps anywhere, also in the middle of a word. */
const WRAP_INSIDE_WORD = /(?<=[\u3041-\u30ff\u4e00-\u9fff])\n(?=[\u3041-\u30ff\u4e00-\u9fff])/g;

/** A link as it stands in a file. */
type WrittenLink = Pick<Reference, 'link'> & Pick<Link, 'relation' | 'line'>;

export interface IndexSourceOptions {
  app: App;
  vault: Pick<Vault, 'files' | 'indexed' | 'locate' | 'locateAll' | 'read' | 'watch'>;
  system: { files: Pick<Files, 'readTexts'> };
  media: Pick<Media, 'pdfText' | 'documentText'>;
}

/** Obsidian now wants a list, but older notes say `aliases: a, b` and their owners mean the same. */
const aliasesIn = (properties: Readonly<Record<string, unknown>>): string[] =>
  Object.entries(properties)
    .filter(([key]) => /^alias(es)?$/i.test(key))
    .flatMap(([, value]) => (typeof value === 'string' ? value.split(',') : [value].flat()))
    .flatMap((alias) => (typeof alias === 'string' || typeof alias === 'number' ? [String(alias).trim()] : []));

const referencesIn = (cache: CachedMetadata | null): WrittenLink[] => [
  ...(cache?.frontmatterLinks ?? []).map(({ link }): WrittenLink => ({ link, relation: 'property' })),
  ...(cache?.links ?? []).map(({ link, position }): WrittenLink => ({
    link,
    relation: 'link',
    line: position.start.line + 1,
  })),
  ...(cache?.embeds ?? []).map(({ link, position }): WrittenLink => ({
    link,
    relation: 'embed',
    line: position.start.line + 1,
  })),
];

const isShown = (place: Place | undefined): boolean => place?.kind === 'file' && isOpen(place);

/** Reads the vault's files, text and metadata for the index. */
export class IndexSource {
  constructor(private readonly options: IndexSourceOptions) {}

  file(path: string): TFile | null {
    return this.options.app.vault.getFileByPath(path);
  }

  stampOf({ stat }: TFile): string {
    return `${stat.mtime}:${stat.size}`;
  }

  async visiblePaths(): Promise<string[]> {
    return (await this.options.vault.files()).map(({ path }) => path);
  }

  /** Those that the model may not be told of. Asks the disk, so it is right even before Obsidian has noticed a change. */
  async hiddenAmong(paths: readonly string[]): Promise<string[]> {
    const places = await this.options.vault.locateAll(paths.map(asVaultPath));
    return paths.filter((_, at) => !isShown(places[at]));
  }

  /** The targets of broken links that would be private if they were created. */
  async wouldBePrivate(names: readonly string[]): Promise<string[]> {
    const { vault } = this.options;
    const inFolders = names.filter((name) => name.includes('/'));
    const verdicts = await Promise.all(
      inFolders.map((name) => vault.locate(`./${name}.md`).then(isSealed, () => false)),
    );
    return inFolders.filter((_, at) => verdicts[at]);
  }

  /** The link targets that lead to a hidden file. So may a path to nothing, as from another folder or in a private one. */
  async privateAmongTargets(targets: readonly string[]): Promise<string[]> {
    const paths = targets.map((target) => this.options.app.metadataCache.getFirstLinkpathDest(target, '')?.path);
    const hidden = new Set(await this.hiddenAmong(paths.flatMap((path) => path ?? [])));
    return targets.filter((target, at) => (paths[at] === undefined ? target.includes('/') : hidden.has(paths[at])));
  }

  lacksMetadata(file: TFile): boolean {
    return file.extension === 'md' && file.stat.size > 0 && !this.cacheOf(file);
  }

  async metadata(file: TFile): Promise<StampedMetadata> {
    const { path, stat } = file;
    const stamp = this.stampOf(file);
    const { tags, properties } = factsIn(this.cacheOf(file));
    const written = file.extension === 'canvas' ? await this.canvasLinks(path) : referencesIn(this.cacheOf(file));
    const hashed = tags.map((tag) => tag.replace(/^#?/, '#'));
    return {
      path,
      stamp,
      ctime: stat.ctime,
      mtime: stat.mtime,
      tags: hashed,
      properties,
      aliases: aliasesIn(properties),
      links: written.flatMap((link) => this.resolved(path, link)),
    };
  }

  /** Obsidian resolves a link by its file alone, so the headings and blocks are looked for when they are asked about. */
  async brokenSubpaths(): Promise<BrokenSubpath[]> {
    const { vault, metadataCache } = this.options.app;
    const found = await mapYielding(vault.getMarkdownFiles(), (file) =>
      referencesIn(this.cacheOf(file)).flatMap(({ link, line }) => {
        const { path: name, subpath } = splitTarget(link);
        const target =
          subpath.length > 1 ? (name ? metadataCache.getFirstLinkpathDest(name.trim(), file.path) : file) : null;
        const cache = target?.extension === 'md' ? this.cacheOf(target) : null;
        return target && cache && !resolveSubpath(cache, subpath)
          ? [{ from: file.path, to: target.path, subpath, line }]
          : [];
      }),
    );
    return found.flat();
  }

  /** Null for a note that marks itself private. The mark is read with the text, so the two cannot disagree. */
  async texts(paths: readonly string[]): Promise<(string | null)[]> {
    const readable = paths.filter((path) => hasText(path) && !needsExtraction(path));
    const files = await this.read(readable);
    const byPath = new Map(readable.map((path, at) => [path, files[at]]));
    return paths.map((path) => {
      const { text = '', marked = false } = byPath.get(path) ?? {};
      return marked ? null : extensionOf(path) === 'canvas' ? canvasText(text) : text;
    });
  }

  /** Whether `text`, as `texts` gave it, falls short of a file that is too large or not UTF-8. */
  async isMisread(path: string, text: string): Promise<boolean> {
    if (!hasText(path) || (text !== '' && !text.includes('\ufffd'))) return false;
    if ((this.file(path)?.stat.size ?? 0) > MAX_NOTE_BYTES) return true;
    return this.options.vault.read(path).then(
      (bytes) => textOf(bytes) === null,
      () => false,
    );
  }

  /** A document is one page. None for a file that cannot be opened, which search reports. */
  async pages(path: string): Promise<Pages> {
    const { vault, media } = this.options;
    const kind = documentKind(path);
    try {
      if (kind) return [await media.documentText(await vault.read(path), kind)];
      return (await media.pdfText(await vault.read(path))).pages.map(
        ({ text }) => text?.replace(WRAP_INSIDE_WORD, '') ?? '',
      );
    } catch {
      return [];
    }
  }

  private async read(paths: string[]): Promise<(FileText | null | undefined)[]> {
    const { vault, system } = this.options;
    // Obsidian's spelling of a name is not always the disk's.
    const again = async (path: string): Promise<FileText | null | undefined> =>
      (await system.files.readTexts([(await vault.locate(asVaultPath(path))).path], MAX_NOTE_BYTES))[0];
    const files = paths.length > 0 ? await system.files.readTexts(paths, MAX_NOTE_BYTES) : [];
    return Promise.all(paths.map(async (path, at) => files[at] ?? again(path)));
  }

  private cacheOf(file: TFile): CachedMetadata | null {
    return this.options.app.metadataCache.getFileCache(file);
  }

  private async canvasLinks(path: string): Promise<WrittenLink[]> {
    const [canvas] = await this.read([path]);
    return canvasLinks(canvas?.text ?? '').map((link) => ({ link, relation: 'canvas' }));
  }

  private resolved(from: string, { link, relation, line }: WrittenLink): Link[] {
    const name = splitTarget(link).path.trim();
    if (!name) return [];
    const file = this.options.app.metadataCache.getFirstLinkpathDest(name, from);
    return [
      file
        ? { target: file.path, relation, line }
        : { target: name.replace(/\.md$/i, ''), relation, line, unresolved: true },
    ];
  }
}
