import { openVault } from '../support/open-vault';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type HeadingCache, resolveSubpath } from 'obsidian';
import { moveTextTools } from '../../src/move-text/tools';
import { FetchedPages } from '../../src/web/pages';
import { describeWithData, sharedVault } from '../support/shared-data';

describeWithData('data/vaults/tasks-docs.tar.gz', "the Tasks plugin's manual", () => {
  test('every link leads to the same words after sections and notes have moved', async () => {
    const host = await openVault(sharedVault('tasks-docs'));
    const { vault, metadataCache } = host.app;
    const tools = moveTextTools(host.vault, new FetchedPages());

    function wordsUnder(path: string, heading: HeadingCache) {
      const below = readFileSync(join(host.root, path), 'utf8').slice(heading.position.end.offset);
      return /^[^\n[]{0,40}/.exec(below.trimStart().replace(/^#[^]*/, ''))![0];
    }

    /** Each link that leads somewhere, as the host resolves it. `words` are those under its heading, less links. */
    async function links() {
      await host.indexed();
      return vault.getMarkdownFiles().flatMap((source) => {
        const { links = [], embeds = [] } = metadataCache.getFileCache(source)!;
        return [...links, ...embeds].flatMap(({ link }) => {
          const [path = '', subpath] = link.split(/(#.*)/);
          const file = path ? metadataCache.getFirstLinkpathDest(path, source.path) : source;
          if (!file || !subpath) return file ? { path: file.path, heading: '', words: '' } : [];
          const found = resolveSubpath(metadataCache.getFileCache(file)!, subpath);
          if (found?.type !== 'heading') return [];
          return { path: file.path, heading: subpath.slice(1), words: wordsUnder(file.path, found.current) };
        });
      });
    }

    let now = await links();
    const wordsOf = (all: typeof now) => all.map(({ words }) => words).sort();
    let made = 0;
    for (let round = 0; round < 16; round++) {
      const anchored = now.filter(({ heading }) => heading);
      const pick = (seed: number) => anchored[(round * seed) % anchored.length]!;
      const { path, heading } = pick(37);
      const [name, input] =
        round % 2
          ? ['merge', { path, into: pick(101).path }]
          : ['extract', { path, heading, to: round % 4 ? `New/Deep/Part ${round}` : pick(53).path, leave: 'nothing' }];
      const context = { signal: new AbortController().signal } as never;
      const prepared = await tools
        .find((tool) => tool.name === name)!
        .prepare(input, context)
        .catch((error) => expect(error.message).toMatch(/same note|Several headings|Both notes define/));
      if (!prepared) continue;
      // A link to the whole of a merged note then leads to its title, if it has only one.
      const titles = metadataCache.getCache(path)!.headings!.filter(({ level }) => level === 1);
      const title = titles.length === 1 ? wordsUnder(path, titles[0]!) : '';
      const expected = now.map((link) =>
        name === 'merge' && link.path === path && !link.heading ? { ...link, words: title } : link,
      );
      await host.run(prepared);
      made++;
      now = await links();
      expect(wordsOf(now)).toEqual(wordsOf(expected));
    }
    expect(made).toBeGreaterThan(10);
  }, 120_000);
});
