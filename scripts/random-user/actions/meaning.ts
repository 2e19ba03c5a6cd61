/** Search by meaning, at an endpoint: it needs no model, and the oracle sees all that is indexed. */
import { startFakeEmbeddings } from '../../../tests/support/fake-embeddings';
import { need } from '../dice';
import * as ui from '../pane';
import { actions } from './action';
import { inSettings, set } from './settings';

function enter(settings: HTMLElement, name: string, value: string): void {
  const label = ui.all('label', settings).find((each) => ui.textOf(each) === name);
  ui.fill(need(label?.querySelector('input')), value);
}

export const MEANING_ACTIONS = actions({
  'search by meaning at an endpoint': [
    1.5,
    async (world, dice) => {
      const server = (world.embeddings ??= await startFakeEmbeddings());
      server.intercept = ({ input }) => world.oracle.onEmbedding(input.join('\n'));
      await inSettings(world, (settings) => {
        set(settings, 'Search by meaning', 'endpoint');
        enter(settings, 'Embeddings address', server.url);
        enter(settings, 'Embeddings model', dice.pick(['small', 'large']));
        ui.click(ui.button('Send my notes and index them', settings));
      });
      // Indexing waits for a pause in typing.
      await world.settle(dice.pick([0, 2500, 2500]));
    },
  ],
  'turn off search by meaning': [
    0.5,
    (world) => {
      need(world.embeddings);
      return inSettings(world, (settings) => set(settings, 'Search by meaning', 'off'));
    },
  ],
  'decline search by meaning': [1, () => ui.click(ui.button('No, thanks'))],
  'resume search by meaning': [10, () => ui.click(ui.button('Resume'))],
});
