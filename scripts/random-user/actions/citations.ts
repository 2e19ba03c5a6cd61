/** What the user does with citations and the source graph. A highlight is never other text, nor in another note. */
import { need } from '../dice';
import { markersIn, noteAt } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';

const citations = (within = ui.pane()): HTMLElement[] =>
  ui.all('.is-citation, .csl-missing', within).filter((link) => link.textContent.startsWith('cited '));

/** Clicks, and gives what is then highlighted and in which note. */
async function highlightAfter(world: World, link: HTMLElement): Promise<{ note: string; text: string } | undefined> {
  for (const { editor } of world.editors()) editor.setCursor(editor.getCursor());
  await world.click(link);
  const view = world.editors().find(({ containerEl }) => ui.all('.is-flashing', containerEl)[0]);
  const parts = ui.all('.is-flashing', view?.containerEl).map(({ textContent }) => textContent);
  return view && { note: noteAt(view.file?.path ?? ''), text: parts.join('') };
}

export const CITATION_ACTIONS = actions({
  'open a citation': [
    25,
    async (world, dice) => {
      const link = dice.pick(citations());
      const cited = need(world.model.citations.byLabel(link.textContent));
      const shown = await highlightAfter(world, link);
      const story = `${JSON.stringify(cited)} highlights ${JSON.stringify(shown)}`;
      world.log(story);
      if (link.matches('.is-unread')) throw new Broken('cited', 'a line that was given is marked as not read', story);
      if (shown && (shown.note !== cited.note || shown.text !== cited.text))
        throw new Broken('cited', 'other text is highlighted', story);
    },
  ],
  'hover a citation': [
    8,
    async (world, dice) => {
      const link = dice.pick(citations());
      const cited = need(world.model.citations.byLabel(link.textContent));
      link.dispatchEvent(new MouseEvent('mouseenter'));
      await world.settle(500);
      const quote = ui.all('.csl-quote-card blockquote', document)[0]?.textContent ?? '';
      link.dispatchEvent(new MouseEvent('mouseleave'));
      await world.settle(500);
      world.log(`${cited.text} shows ${quote}`);
      if (link.isConnected && markersIn(quote).join() !== markersIn(cited.text).join())
        throw new Broken('cited', 'the card shows other text', `${quote} for ${cited.text}`);
    },
  ],
  'open a source': [
    10,
    async (world, dice) => {
      const node = dice.pick(
        ui.all('.csl-sources-list [role=link]', ui.pane()).filter(({ title }) => title.endsWith('.md')),
      );
      const note = noteAt(node.title);
      const shown = await highlightAfter(world, node);
      world.log(`${note} highlights ${JSON.stringify(shown)}`);
      if (shown && shown.note !== note)
        throw new Broken('cited', 'a node opens another note', `${shown.note} for ${note}`);
    },
  ],
  'fold a graph': [3, (world, dice) => world.click(dice.pick(ui.buttons(/^(Fold|Unfold) the graph$/)))],
  'save a reply': [
    6,
    async (world, dice) => {
      need(world.full.length === 0 && world.lifetime.changesLeft === Infinity && !ui.isRunning());
      const turn = dice.pick(ui.turns().filter((each) => citations(each)[0]));
      const before = world.paths();
      await world.click(ui.button('Save as note', turn));
      await world.settle(500);
      const path = world.paths().find((each) => !before.includes(each));
      if (!path) throw new Broken('cited', 'a reply was not saved', ui.textOf(turn));
      const text = world.onDisk().get(path) ?? '';
      world.log(`saves and deletes ${path}: ${JSON.stringify(text)}`);
      for (const [, label = '', mark] of text.matchAll(/(cited \d+)(?:\]\])?(\[\^\d+\])/g)) {
        const cited = need(world.model.citations.byLabel(label));
        const quote = text.split(`\n${mark}: `)[1]?.split('” — ')[0] ?? '';
        if (world.oracle.privacy.isPrivate(cited.note))
          throw new Broken('private', 'a saved reply quotes a private note', text);
        if (markersIn(quote).join() !== markersIn(cited.text).join())
          throw new Broken('cited', 'a footnote quotes other text', text);
      }
      // The other oracles know each word by the one note that holds it.
      const { vault } = world.app;
      await world.finish(() => vault.delete(need(vault.getFileByPath(path))));
    },
  ],
});
