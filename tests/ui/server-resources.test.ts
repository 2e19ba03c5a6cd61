import { listResources, matchingResources } from '../../src/ui/composer/server-resources';

const OFFERED = {
  docs: [
    { uri: 'demo://static/architecture.md', name: 'architecture.md' },
    { uri: 'demo://1', name: 'Sales report' },
    { uri: 'demo://2', name: 'Sales report 2' },
  ],
  wiki: [{ uri: 'wiki://3', name: 'Sales team' }],
};

test.each([
  ['docs:archit', ['architecture.md']],
  ['Docs:sales', ['Sales report', 'Sales report 2']],
  ['docs:sal rep', ['Sales report', 'Sales report 2']],
  ['docs:Sales report 2', ['Sales report 2']],
  ['docs:demo://1', ['Sales report']],
  ['wiki:', ['Sales team']],
  ['team', ['Sales team']],
  ['docs:team', []],
  ['docs:Sales report ', []],
  ['docs:architecture.md a', []],
])('@%s suggests %j', async (query, names) => {
  const mcp = { resources: async ({ name }: { name: keyof typeof OFFERED }) => OFFERED[name] };
  const all = await Promise.all(Object.keys(OFFERED).map((name) => listResources(mcp as never, { name } as never)));
  expect(matchingResources(all.flat(), query, 8).map(({ name }) => name)).toEqual(names);
});
