import { Dice } from '../../scripts/random-user/dice';
import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const SEEDS = Array.from({ length: Number(process.env.LINK_SEQUENCES ?? 3) }, (_, at) => at + 1);
const IDS = ['a', 'b', 'c'];

// Each note starts with its id, and each link's label is the id of the note that it must lead to.
test.each(SEEDS)('every link holds through random moves, new links, undos and redos (seed %i)', async (seed) => {
  const dice = new Dice(seed);
  const agent = await openAgent({
    'x/A.md': 'a\n\n[[B|b]]\n\n[c](../y/C.md)\n',
    'x/B.md': 'b\n\n[a](./A.md) [[y/C|c]]\n',
    'y/C.md': 'c\n\n[[x/A|a]] [[B|b]]\n',
  });
  agent.chat.setMode('auto-edit');
  agent.api.always(() => 'Done.');
  const { checkpoints, vault } = agent.services;
  const pathOf = (id: string) => vault.links.targets().find((path) => agent.text(path).startsWith(id));
  const steps: string[] = [];

  for (let step = 0; step < 10; step++) {
    const turns = agent.chat.view().turns.filter(({ changes }) => changes.length > 0);
    const act = turns.length === 0 ? 'move' : dice.pick(['move', 'link', 'undo', 'undo', 'redo']);
    if (act === 'move') {
      const moves = IDS.filter((_, at) => at === step % 3 || dice.chance(0.4)).map((id) => ({
        from: pathOf(id),
        to: `${dice.pick(['', 'x/', 'y/', 'y/z/'])}${id}${step}.md`,
      }));
      steps.push(JSON.stringify(moves));
      agent.api.reply(toolUse('move', { moves }));
      await agent.run('Move');
    } else if (act === 'link') {
      const [source, target] = [pathOf(dice.pick(IDS)), dice.pick(IDS)];
      steps.push(`link from ${source} to ${target}`);
      const file = agent.app.vault.getFileByPath(source);
      await agent.app.vault.process(file, (text) => `${text}\n[[${pathOf(target)}|${target}]]\n`);
    } else {
      const { changes } = dice.pick(turns);
      const some = (dice.chance(0.5) ? changes : [dice.pick(changes)]).filter(({ undoneBy, kept }) =>
        act === 'undo' ? !undoneBy || kept : undoneBy,
      );
      const ids = some.map(({ id }) => id);
      const plan = await checkpoints.planUndo(act === 'undo' ? ids : await checkpoints.toRedo(ids));
      const choices = Object.fromEntries(plan.steps.map(({ path }) => [path, dice.pick(['keep', 'undo'] as const)]));
      const asked = plan.steps.map(({ action, path }) => `${action} ${path} (${choices[path]})`);
      steps.push(`${act} ${some.map(({ path }) => path).join()}: ${asked.join()}`);
      await agent.chat.undo(plan, choices);
    }
    const broken = IDS.map(pathOf).flatMap((path) =>
      [...agent.text(path).matchAll(/\[\[(?<wiki>.*?)\|(?<id>.)\]\]|\[(?<label>.)\]\((?<address>.*?)\)/g)]
        .filter(({ groups: { wiki, id, label, address } }) => {
          return vault.links.resolve(wiki ?? address, path) !== pathOf(id ?? label);
        })
        .map(([link]) => `${link} in ${path} after\n${steps.join('\n')}`),
    );
    expect(broken).toEqual([]);
  }
});
