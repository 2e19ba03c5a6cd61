import { openQuery } from './open-query';
import { readFileSync } from 'node:fs';
import { readBase, viewNames } from '../../src/query/base';
import { OpenFiles } from '../../src/query/catalog';
import { Compiler } from '../../src/query/expression/compile';
import { Patterns, runPatterns } from '../../src/query/expression/patterns';
import { bareText, type Value } from '../../src/query/expression/values';
import { describeWithData, sharedPath, sharedVault } from '../support/shared-data';

describeWithData('data/bases', 'expressions captured from Obsidian', () => {
  test('each gives what the app gave', async () => {
    const { context, cases } = JSON.parse(readFileSync(sharedPath('data/bases/oracle.json'), 'utf8'));
    const fileAt = (path) => context.files.find((file) => file.path === path);
    const asWritten = (_, value) =>
      value?.type === 'Link'
        ? `[[${[value.value.path, value.value.display?.value].filter(Boolean).join('|')}]]`
        : value;
    const resolutions = Object.entries<string | null>(context.linkResolutions);
    const catalog = new OpenFiles(
      {
        resolve: (link) =>
          resolutions.find(([name]) => `/${name}`.toLowerCase().endsWith(`/${link}`.toLowerCase()))?.[1] ?? null,
        from(path) {
          const { links, embeds } = fileAt(path);
          const isEmbed = (index) => index >= links.length - embeds.length;
          return links.map((link, index) => ({ target: link.path, display: link.display, isEmbed: isEmbed(index) }));
        },
      },
      { propertyTypes: {}, daily: { dayOf: () => undefined } },
    );
    const notes = context.files.map((file) => ({
      ...file,
      properties: JSON.parse(JSON.stringify(file.properties, asWritten)),
    }));
    await catalog.add(notes, true);
    const file = catalog.byPath.get(context.file.path)!;
    // The same time on the clock as where they were captured.
    const now = new Date(2026, 5, 10, 17, 17).getTime();
    const plain = (value: Value) =>
      Array.isArray(value) ? value.map(plain) : typeof value === 'object' && value ? bareText(value) : value;

    async function evaluate(expression: string) {
      const run = new Compiler(new Map(Object.entries(context.formulas)), false).expression(expression, 'test');
      const patterns = new Patterns();
      const once = () => plain(run({ file, self: file, now, patterns, work: 0 }));
      once();
      await patterns.answer(async (jobs) => runPatterns(jobs));
      return once();
    }

    const differing: object[] = [];
    for (const { expression, expected, assertion, knownDivergence } of cases) {
      const actual = await evaluate(expression).catch((error) => ({ error: error.message }));
      const agrees = expected?.error
        ? actual?.error?.includes(expected.error)
        : // Where the app cannot parse an expression it gives nothing, and we say where.
          knownDivergence || expression.startsWith('{')
          ? /at character \d/.test(actual?.error)
          : assertion
            ? actual >= 0 && actual < 1
            : expression === 'number(date("1970-01-02"))'
              ? actual === new Date(1970, 0, 2).getTime()
              : JSON.stringify(actual) === JSON.stringify(expected);
      if (!agrees) differing.push({ expression, expected, actual });
    }
    expect(differing).toEqual([]);
    expect(cases).toHaveLength(257);
  });
});

describeWithData('data/vaults/kepano.tar.gz', 'the kepano vault', () => {
  test('every view of every base runs, with no row failing', async () => {
    const files = sharedVault('kepano');
    const { query } = await openQuery(files);
    const bases = Object.keys(files).filter((path) => path.endsWith('.base'));
    const problems: string[] = [];
    for (const path of bases) {
      for (const view of viewNames(readBase(files[path].toString(), 'saved'))) {
        const text = await query({ path, view }).catch((error) => `[ failed on ${error.message}]`);
        problems.push(...(text.match(/^\[.* failed on .*/gm) ?? []).map((line) => `${path}#${view} ${line}`));
      }
    }
    expect(problems).toEqual([]);
    expect(bases).toHaveLength(30);

    const books = bases.find((path) => path.endsWith('/Books.base'));
    const byKelly = await query({ path: `${books}#Author`, this: 'References/Kevin Kelly.md' });
    expect(byKelly).toMatch(/^References\/Out of Control.md\t/m);
    expect(byKelly).toContain('[1 row in all.]');
  }, 120_000);
});
