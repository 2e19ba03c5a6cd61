/** Connecting a provider in the settings. No preset is ever chosen, since each has a real address. */
import { ADDED_MODEL } from '../connections';
import { need } from '../dice';
import { readFolder } from '../notes';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import { actions } from './action';
import { control, inSettings, set, statusAfter } from './settings';

const KEY = 'sk-fake-added-key';

const isAdded = (id: string): boolean => !['first', 'second'].includes(id);

const connectionsIn = (settings: HTMLElement): string[] =>
  [...control<HTMLSelectElement>(settings, 'Connection').options].map(({ value }) => value);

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
  'remove a connection': [
    2,
    (world) => {
      const server = need(world.apis.find(({ key }) => key === KEY));
      return inSettings(world, async (settings) => {
        set(settings, 'Connection', need(connectionsIn(settings).find(isAdded)));
        ui.click(ui.button('Remove this connection', settings));
        await sleep(100);
        ui.click(ui.button('Remove this connection', ui.dialog()));
        await sleep(100);
        world.oracle.servers.unchosen.add(server);
        if (JSON.stringify(await world.device.load()).includes(KEY))
          throw new Broken('private', 'the key of a removed connection is kept', KEY);
      });
    },
  ],
  'change the address of a connection': [
    0.7,
    (world, dice) =>
      inSettings(world, async (settings) => {
        const id = dice.pick(connectionsIn(settings));
        set(settings, 'Connection', id);
        // It asks for no key, so the oracle sees one that comes along.
        const server = await world.startApi(null);
        world.log(`of ${isAdded(id) ? 'the added one' : id}`);
        set(settings, 'Base address', server.url);
        const status = await statusAfter(settings, 'Test connection');
        if (server.requests.length === 0) throw new Broken('sound', 'a new address is not used', status);
      }),
  ],
});
