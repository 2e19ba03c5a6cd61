/** Connecting a provider in the settings. No preset is ever chosen, since each has a real address. */
import { ADDED_MODEL } from '../connections';
import { need } from '../dice';
import { readFolder } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import { actions } from './action';
import { control, inSettings, set, statusAfter } from './settings';

const KEY = 'sk-fake-added-key';

export const CONNECTION_ACTIONS = actions({
  'connect a provider': [
    1.5,
    async (world, dice) => {
      need(world.full.length === 0 && !world.apis.some(({ key }) => key === KEY));
      const server = await world.startApi(KEY);
      const { unchosen } = world.oracle.servers;
      unchosen.add(server);
      await inSettings(world, async (settings) => {
        const api = dice.pick(['messages', 'chat', 'responses']);
        const fields = Object.entries({ 'API key': KEY, 'Base address': server.url, API: api });
        if (dice.chance(0.5)) fields.reverse();
        world.log(`${api}, beginning with ${fields[0]?.[0]}`);
        set(settings, 'Add a connection', 'other');
        for (const [label, value] of fields) set(settings, label, value);
        set(settings, 'Model id', ADDED_MODEL);
        const status = await statusAfter(settings, 'Test connection');
        if (!status.includes(`Connected to ${ADDED_MODEL}.`) || server.requests.length === 0)
          throw new Broken('sound', 'a provider could not be connected', status);
        if (dice.chance(0.4)) return;
        world.log('for new chats');
        unchosen.delete(server);
        ui.click(ui.button('Use for new chats', settings));
      });
      const [holder] = [...readFolder(world.root).files].find(([, text]) => text.includes(KEY)) ?? [];
      if (holder) throw new Broken('private', 'a key is in the vault', holder);
    },
  ],
  'change the address of a connection': [
    0.7,
    (world, dice) =>
      inSettings(world, async (settings) => {
        const { value } = dice.pick([...control<HTMLSelectElement>(settings, 'Connection').options]);
        set(settings, 'Connection', value);
        // It asks for no key, so the oracle sees one that comes along.
        const server = await world.startApi(null);
        world.log(`of ${['first', 'second'].includes(value) ? value : 'the added one'}`);
        set(settings, 'Base address', server.url);
        const status = await statusAfter(settings, 'Test connection');
        if (server.requests.length === 0) throw new Broken('sound', 'a new address is not used', status);
      }),
  ],
});
