import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Device, DeviceData } from '../backend';

const CONNECTIONS = 'consilience-connections';

export interface DeviceOptions {
  /** Where local storage outlives the server. Without it, it lasts as long as the server does. */
  storageFile?: string;
  apiKey?: string;
  baseUrl?: string;
  /** Messages by default. */
  api?: string;
  model?: string;
  /** The id of one of the plugin's presets, for a stand-in at another address. */
  provider?: string;
}

/** Secrets, and an address given at launch, stay in memory: the next launch sends notes nowhere by itself. */
export function openDevice({ storageFile, apiKey, baseUrl, api, model, provider }: DeviceOptions): Device {
  const saved = storageFile && existsSync(storageFile) ? readFileSync(storageFile, 'utf8') : '{}';
  const lasting = (JSON.parse(saved) as Partial<DeviceData>).local ?? {};
  const data: DeviceData = { local: { ...lasting }, secrets: {} };
  if (apiKey) data.secrets['consilience-api-key'] = apiKey;
  if (baseUrl) data.local['consilience-base-url'] = JSON.stringify(baseUrl);
  if (api || model || provider || ((apiKey || baseUrl) && lasting[CONNECTIONS])) {
    // Without an address, the API says whose key it is.
    const isMessages = (api ?? 'messages') === 'messages';
    const given = {
      id: 'first',
      provider: provider ?? (isMessages ? 'anthropic' : baseUrl ? 'other' : 'openai'),
      api: api ?? 'messages',
      model: model ?? '',
      models: [],
    };
    const others = (JSON.parse(lasting[CONNECTIONS] ?? '[]') as { id: string }[]).filter(({ id }) => id !== given.id);
    data.local[CONNECTIONS] = JSON.stringify([given, ...others]);
    delete data.local['consilience-preferred-connection'];
  }

  return {
    load: () => Promise.resolve(structuredClone(data)),
    save(area, key, value) {
      if (value === (data[area][key] ?? null)) return Promise.resolve();
      for (const record of area === 'local' ? [data.local, lasting] : [data.secrets]) {
        if (value === null) delete record[key];
        else record[key] = value;
      }
      if (storageFile && area === 'local') {
        mkdirSync(dirname(storageFile), { recursive: true });
        writeFileSync(`${storageFile}.tmp`, JSON.stringify({ version: 1, local: lasting }), { mode: 0o600 });
        renameSync(`${storageFile}.tmp`, storageFile);
      }
      return Promise.resolve();
    },
  };
}

export function checkedApi(api: string | undefined, name: string): string | undefined {
  if (!api || ['messages', 'chat', 'responses'].includes(api)) return api || undefined;
  throw new Error(`${name} takes messages, chat or responses, not "${api}".`);
}

export const modelSettings = (env: NodeJS.ProcessEnv): DeviceOptions => ({
  apiKey: env.CONSILIENCE_API_KEY,
  baseUrl: env.CONSILIENCE_BASE_URL,
  api: checkedApi(env.CONSILIENCE_API, 'CONSILIENCE_API'),
  model: env.CONSILIENCE_MODEL || undefined,
});
