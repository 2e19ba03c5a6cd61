import { openAgent } from '../support/agent';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolUse } from '../support/fake-api';

const BODY = '# ガイド\n\nThe walrus meets on Monday.\n会議は月曜です。\n';
const LONG_LINE = 'lorem ipsum 日本語 '.repeat(240_000);

test.each([
  ['clean', 'a.md', BODY],
  ['CRLF and a BOM', 'a.md', `\uFEFF${BODY.replaceAll('\n', '\r\n')}`],
  ['mixed line endings and no last one', 'a.md', BODY.replace('\n', '\r\n').trimEnd()],
  ['decomposed Unicode, in its name too', 'ガイド.md'.normalize('NFD'), BODY.normalize('NFD')],
  ['broken front matter', 'a.md', `---\ntags: [open\n  : :\n---\n${BODY}`],
  ['empty front matter', 'a.md', `---\n---\n${BODY}`],
  ['unclosed front matter', 'a.md', `---\ntitle: x\n${BODY}`],
  ['tabs', 'a.md', `---\ntags:\n\t- x\n---\n\t${BODY}`],
  ['emoji, # and % in its name', '🦭 100% C# %20.md', BODY],
  ['one 5 MB line', 'a.md', `${BODY}${LONG_LINE}\n`],
  ['the edit inside one 5 MB line', 'a.md', LONG_LINE + BODY.replaceAll('\n', ' ')],
])('a note with %s is searched, edited and undone', async (_, name, text) => {
  const agent = await openAgent({ [name]: text, 'other.md': 'Nothing here.' });
  const path = name.normalize('NFC');
  const bytes = () => readFileSync(join(agent.root, name));
  await agent.indexed();
  await agent.services.search.settled();
  agent.chat.setMode('auto-edit');
  agent.api.reply(
    toolUse('search', { query: 'walrus' }),
    toolUse('search', { query: 'ガイド' }),
    toolUse('grep', { pattern: 'ガイド' }),
    toolUse('read', { path }),
  );
  agent.api.reply(
    toolUse('edit', {
      path,
      edits: [
        { old_text: 'Monday', new_text: 'Friday' },
        { old_text: '月曜です', new_text: '金曜です' },
      ],
    }),
  );
  agent.api.reply('Done.');
  const turn = await agent.run('Move the meeting');

  const results = agent.api.requests.flatMap(({ toolResults }) => toolResults);
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  for (const found of results.slice(0, 3)) expect(found.text).toContain(path);
  expect(results[0].text).toContain('walrus');
  const expected = text.normalize('NFC').replace('Monday', 'Friday').replace('月曜', '金曜');
  expect(Buffer.from(bytes().toString().normalize('NFC')).equals(Buffer.from(expected))).toBe(true);
  expect(bytes().includes(text.slice(0, text.indexOf('Monday')))).toBe(true);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
  expect(bytes().equals(Buffer.from(text))).toBe(true);
});
