import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

test('grep names the text files that are not UTF-8, but no private one', async () => {
  const shiftJis = Buffer.from([0x89, 0xef, 0x8b, 0x63]);
  const mark = '---\nprivate: true\n---\n';
  const agent = await openAgent({
    'shift-jis.txt': shiftJis,
    'wide.txt': Buffer.from('\ufeff会議', 'utf16le'),
    'secret.txt': Buffer.concat([Buffer.from(mark), shiftJis]),
    'secret-wide.txt': Buffer.from(`\ufeff${mark}`, 'utf16le'),
    'clipped.md': '\ufffd',
    'empty.md': '',
    'data.bin': Buffer.from([0, 255]),
  });
  agent.api.always('Done.');
  for (const pattern of ['会議', 'meeting']) {
    agent.api.reply(toolUse('grep', { pattern }));
    await agent.run('Go');
    const [, named] = agent.api.lastToolResults()[0].text.split('Use read with encoding:');
    expect(named.match(/[\w-]+\.\w+/g)!.sort()).toEqual(['shift-jis.txt', 'wide.txt']);
  }
});
