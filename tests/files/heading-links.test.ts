import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { after, once, openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const FILLER = 'a\n\nb\n\nc\n\nd\n\ne\n\n';
const files = (heading: string) => ({
  'Guide.md': `## ${heading}\ntext\n\n${FILLER}See [[#${heading}]].\n\n${FILLER}last\n`,
  'Index.md': `[[Guide#${heading}|how]] [x](Guide.md#${encodeURI(heading)}) [[Other#Setup]] \`[[Guide#Setup]]\`\n`,
  'Secret.md': `---\nprivate: true\nup: "[[Guide#${heading}]]"\n---\n`,
  'Map.canvas': `{"nodes":[{"id":"n","type":"file","file":"Guide.md","subpath":"#${heading}"}]}`,
  'Other.md': '## Setup\n',
});
const RENAME = { old_text: '## Setup', new_text: '## 1. Installing' };

async function open(notes: Record<string, string>, ...edits: object[]) {
  const agent = await openAgent(notes);
  agent.api.reply(toolUse('edit', { path: 'Guide.md', edits }));
  agent.api.always(() => 'Done.');
  return Object.assign(agent, {
    notes: () => Object.fromEntries(Object.keys(notes).map((path) => [path, agent.text(path)])),
  });
}

test('the links to a renamed heading are mended on the same card, and follow it through a partial undo', async () => {
  const agent = await open(files('Setup'), RENAME);
  const { cards, changes } = await agent.run('Rename it', once);
  expect(cards).toHaveLength(1);
  expect(agent.notes()).toEqual(files('1. Installing'));
  expect(agent.api.lastToolResults()[0].text).toContain('Rewrote the links to renamed headings in 3 files');
  expect(agent.sent()).not.toContain('Secret');

  const revert = async (path: string) => {
    const ids = changes.filter((change) => change.path === path).map(({ id }) => id);
    await agent.chat.undo(await agent.services.checkpoints.planUndo(ids), {});
  };
  await revert('Index.md');
  expect(agent.notes()).toEqual(files('1. Installing'));
  await revert('Guide.md');
  expect(agent.notes()).toEqual(files('Setup'));
});

test("unticking the heading's hunk drops its link rewrites", async () => {
  const before = files('Setup');
  const agent = await open(before, RENAME, { old_text: 'last', new_text: 'final' });
  await agent.run(
    'Tidy it',
    after((review, shown) => {
      const { id, hunks } = shown.find(({ path }) => path === 'Guide.md');
      review.includeChange(id, hunks[0].change, false);
    }),
  );
  expect(agent.notes()).toEqual({ ...before, 'Guide.md': before['Guide.md'].replace('last', 'final') });
});

test('links to a removed heading or block, or in a read-only note, are reported to the model', async () => {
  const notes = {
    'Guide.md': '## Setup\ntext\n## Keep\nquote ^q1\n## Old\ngone\n',
    'Index.md': '[[Guide#Old]] ![[Guide#^q1]] [[Guide#Keep]]\n',
    'Locked.md': '[[Guide#Setup]]\n',
    'Secret.md': '---\nprivate: true\n---\n[[Guide#Old]]\n',
  };
  const agent = await open(notes, RENAME, { old_text: ' ^q1\n## Old\ngone', new_text: '' });
  chmodSync(join(agent.root, 'Locked.md'), 0o444);
  await agent.run('Cut it', once);
  const [{ text, isError }] = agent.api.lastToolResults();
  expect(isError).toBe(false);
  expect(text.split('\n').slice(-2).sort()).toEqual(['Index.md: Guide#Old, Guide#^q1', 'Locked.md: Guide#Setup']);
  expect(agent.notes()).toEqual({ ...notes, 'Guide.md': '## 1. Installing\ntext\n## Keep\nquote\n' });
  expect(agent.sent()).not.toContain('Secret');
});
