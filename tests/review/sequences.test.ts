/** Random replies and choices, among notes of the same names. `REVIEW_SEQUENCES` tries more of them. */
import { after, openAgent } from '../support/agent';
import { posix } from 'node:path';
import { Dice } from '../../scripts/random-user/dice';
import { toolUse } from '../support/fake-api';

const PATHS = ['a.md', 'b.md', 'X/a.md', 'X/c.md', 'Y/b.md', 'Y/Z/d.md'];
const SEEDS = Array.from({ length: Number(process.env.REVIEW_SEQUENCES ?? 4) }, (_, at) => at + 1);

/** Each link is labelled with the number of the note that it must lead to. */
function linkTo(dice: Dice, source: string, paths: string[]): string {
  const target = dice.below(paths.length);
  const relative = posix.relative(posix.dirname(source), paths[target]);
  return dice.chance(0.5) ? `[[${paths[target]}|to${target}]]` : `[[${relative.replace(/^(?!\.)/, './')}|to${target}]]`;
}

function randomReply(dice: Dice) {
  let paths = [...PATHS];
  const folders = () => [...new Set(paths.map(posix.dirname))].filter((folder) => folder !== '.');
  return Array.from({ length: 6 }, (_, step) => {
    const path = dice.pick(paths);
    if (dice.chance(0.45)) {
      const [old_text, new_text] = dice.pick([
        ['Top', `Top ${step}`],
        ['End', `${step} End`],
      ]);
      return toolUse('edit', { path, edits: [{ old_text, new_text }] });
    }
    const from = folders().length > 0 && dice.chance(0.25) ? dice.pick(folders()) : path;
    const wanted = posix.join(dice.pick(['.', 'N', ...folders()]), `${dice.pick([...'abcde'])}.md`);
    const to = from !== path ? `F${step}` : paths.includes(wanted) ? `n${step}.md` : wanted;
    paths = paths.map((each) => (each === from || each.startsWith(`${from}/`) ? to + each.slice(from.length) : each));
    return toolUse('move', { from, to, exact_name: true });
  });
}

test.each(SEEDS)('one card shows all that lands, and every link holds, whatever is unticked (%i)', async (seed) => {
  const dice = new Dice(seed);
  const text = (path: string, at: number) =>
    `note${at}\n\nTop ${linkTo(dice, path, PATHS)}\n\n${linkTo(dice, path, PATHS)}\n\nEnd ${linkTo(dice, path, PATHS)}\n`;
  const before = Object.fromEntries(PATHS.map((path, at) => [path, text(path, at)]));
  const agent = await openAgent(before);
  agent.api.always('Done.');
  await agent.indexed();
  agent.api.reply(...randomReply(dice));

  const choose = after((review, files) => {
    for (const { id } of files) {
      if (dice.chance(0.15)) review.includeFiles([id], false);
      if (dice.chance(0.2)) review.includeMove(id, false);
      if (dice.chance(0.3)) review.includeChange(id, 1, false);
    }
  });
  const [{ card }] = (await agent.run('Go', choose)).cards;
  await agent.indexed();
  expect(agent.api.lastToolResults().filter(({ text, isError }) => isError && !/left (this )?out/.test(text))).toEqual(
    [],
  );

  const rows = card.kind === 'files' ? card.files.filter(({ leftOut }) => !leftOut) : [];
  const shown = rows.flatMap(({ hunks }) => hunks.flatMap(({ lines, leftOut }) => (leftOut ? [] : lines)));
  const notes = agent.app.vault.getMarkdownFiles().map(({ path }) => path);
  expect(notes).toHaveLength(PATHS.length);
  for (const path of notes) {
    const now = agent.text(path);
    const old = before[PATHS[Number(now[4])]].split('\n');
    for (const line of now.split('\n').filter((each) => !old.includes(each))) expect(shown).toContain(`+${line}`);
    for (const [, link, number] of now.matchAll(/\[\[(.+?)\|to(\d)\]\]/g)) {
      const target = agent.app.metadataCache.getFirstLinkpathDest(link, path);
      expect([path, link, target && agent.text(target.path)[4]]).toEqual([path, link, number]);
    }
  }
});
