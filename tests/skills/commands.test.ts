import { noticesIn, openAgent } from '../support/agent';
import { withArguments } from '../../src/skills/arguments';

test.each([
  ['Find $1 under $8.', 'a b c d e f g h', 'Find a under $8.'],
  ['Lunch under $8', 'in Kyoto', 'Lunch under $8\n\nin Kyoto'],
  ['Coffee under $1', '', 'Coffee under $1'],
  ['$1 costs $2.50, $20 or \\$2', 'Tea now', 'Tea costs $2.50, $20 or $2'],
  ['$1|$2|$3|$4', '“a b”　「c　d」 "e f"', 'a b|c　d|e f|'],
  ['$2, $1.', 'a $1', '$1, a.'],
])('%j with %j', (template, given, filled) => {
  expect(withArguments(template, given)).toBe(filled);
});

test('a fresh install offers commands and skills, and each one runs', async () => {
  const agent = await openAgent();
  agent.api.always('Done.');
  const names = (await agent.services.slashCommands()).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['summarize', 'today', 'clip', 'obsidian-canvas']));
  for (const name of names) {
    await agent.run(`/${name} walrus`);
    expect(agent.api.lastRequest.userText).toMatch(/<command>\n.{100,}\n\nwalrus\n<\/command>/s);
  }
});

test('the thread shows what a command sent, and remarks on a name that is none', async () => {
  const agent = await openAgent({ 'Consilience/Commands/翻訳.md': '$1 を英語に' });
  agent.api.always('Done.');
  expect(noticesIn(await agent.run('／翻訳　おはよう'))).toEqual([{ kind: 'command', prompt: 'おはよう を英語に' }]);
  expect(agent.api.lastRequest.userText).toContain('<command>\nおはよう を英語に\n</command>');
  expect(noticesIn(await agent.run('/nosuch thing'))).toEqual([{ kind: 'unknown-command', name: '/nosuch' }]);
  expect(noticesIn(await agent.run('/usr/bin is where?'))).toEqual([]);
});

test("a skill's properties are read as they were meant", async () => {
  const meant = 'Files receipts. Use when: an invoice #arrives.';
  const skills = {
    colon: `---\nname: colon\ndescription: ${meant}\n---\nBody $1`,
    spaces: `\n---  \ndescription: "${meant}"\nother: [broken\n--- \nBody`,
    returns: `---\rname: returns # short\rdescription: ${meant.replace(' Use', '\r  Use')}\r---\rBody`,
    folded: `\uFEFF---\r\ndescription: >\r\n  ${meant.replace(' Use', '\r\n\r\n  Use')}\r\nlicense: MIT\r\n---\r\nBody`,
  };
  const agent = await openAgent(
    Object.fromEntries(Object.entries(skills).map(([name, text]) => [`Consilience/Skills/${name}/SKILL.md`, text])),
  );
  agent.api.always('Done.');
  await agent.run('/colon now');
  const { system, userText } = agent.api.lastRequest;
  for (const name of Object.keys(skills)) expect(system).toContain(`\n- ${name}: ${meant}\n`);
  expect(userText).toContain('<command>\nBody $1\n');
});
