/**
 * The shipped main.js as Obsidian's page runs it: Node's modules, but the DOM's timers, AbortSignal and URL, which
 * have no `unref` and which Node's calls may refuse. `.ci/run` also runs this on the oldest Node and on a current one.
 */
import { openApp } from './support/obsidian-app';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './support/eventually';
import { hold, startFakeApi, text, toolUse } from './support/fake-api';

const button = (name: string) =>
  [...document.querySelectorAll('button')].findLast((one) =>
    [one.textContent, one.getAttribute('aria-label')].includes(name),
  );
const thread = () => document.querySelector('[role=log]')?.textContent;

async function send(message: string) {
  await eventually(() => expect(document.querySelector('textarea')).not.toBeNull());
  const box = document.querySelector('textarea')!;
  box.value = message;
  box.dispatchEvent(new window.Event('input', { bubbles: true }));
  await eventually(() => {
    box.dispatchEvent(new window.KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    expect(box.value).toBe('');
  });
}

test('a turn searches, edits and runs a command, is undone, and the next is stopped', async () => {
  const api = await startFakeApi();
  try {
    const files = { '予定.md': '会議は雨で延期\n' };
    const { host, root } = await openApp({ plugin: 'shipped', files, apiKey: api.key, baseUrl: api.url });
    const note = () => readFileSync(join(root, '予定.md'), 'utf8');
    await host.commands.run('consilience:open-chat');

    api.reply(
      toolUse('search', { query: '会議' }),
      toolUse('grep', { pattern: '雨' }),
      toolUse('edit', { path: '予定.md', edits: [{ old_text: '雨', new_text: '雪' }] }),
      toolUse('shell', { command: 'echo made > made.md' }),
    );
    api.reply('Changed it.');
    await send('It was snow');
    await eventually(() => {
      button('Allow once')?.click();
      expect(thread()).toContain('Changed it.');
    });
    const results = api.lastToolResults();
    expect(results.filter(({ isError }) => isError)).toEqual([]);
    for (const found of results.slice(0, 2)) expect(found.text).toContain('会議は雨で延期');
    expect([note(), existsSync(join(root, 'made.md'))]).toEqual(['会議は雪で延期\n', true]);

    await eventually(() => button('Undo')!.click());
    await eventually(() => expect([note(), existsSync(join(root, 'made.md'))]).toEqual([files['予定.md'], false]));

    api.reply(text('Half a ', hold(), 'thought.'));
    await send('Go on');
    await eventually(() => expect(thread()).toContain('Half a'));
    await host.commands.run('consilience:stop');
    await eventually(() => expect(thread()).toMatch(/Half a.*stopped/i));
    expect(api.rejections).toEqual([]);
  } finally {
    await api.close();
  }
});
