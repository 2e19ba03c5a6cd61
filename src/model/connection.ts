import { once } from '../platform/once';
import { shortHash } from '../text/short-hash';
import type { Effort, Endpoint, ModelInfo } from './model';
import {
  type Api,
  isLocal,
  LOCAL_PROVIDER_IDS,
  type LocalProviderId,
  PROVIDER_IDS,
  type ProviderId,
  PROVIDERS,
} from './providers';

/** A server that the user has set up on this device. Without a `baseUrl` it is at its provider's address. */
export interface Connection extends Endpoint {
  id: string;
  provider: ProviderId;
  api: Api;
  /** The one that new chats use; empty until one is chosen. */
  model: string;
  /** Those that have been chosen, latest first, with what the server or the user has said of them. */
  models: readonly ModelInfo[];
  /** Whether it is asked for the titles of chats; see `makesTitles`. */
  titles?: boolean;
}

/** What answers a request. */
export interface Target {
  connection: Connection;
  model: string;
  effort: Effort;
}

/** The connection that a new installation has, for Claude. */
export const FIRST_CONNECTION = 'first';

type Addressed = Pick<Connection, 'provider' | 'baseUrl'>;

export const addressOf = ({ provider, baseUrl }: Addressed): string => baseUrl || PROVIDERS[provider].address;

const partOf = (address: string, part: 'origin' | 'host' | 'hostname' | 'port'): string =>
  URL.canParse(address) ? new URL(address)[part] : address;

export const originOf = (connection: Addressed): string => partOf(addressOf(connection), 'origin');
export const hostOf = (connection: Addressed): string => partOf(addressOf(connection), 'host');

/** Worked out once, since each piece of a streamed reply asks. */
const wellKnown = once(() =>
  PROVIDER_IDS.filter((id) => !isLocal(id)).map((provider) => ({
    provider,
    origin: originOf({ provider, baseUrl: null }),
  })),
);

/** A well-known address gets its provider's treatment, however it was entered. */
export function providerOf(connection: Addressed): ProviderId {
  if (connection.provider !== 'other') return connection.provider;
  const own = originOf(connection);
  return wellKnown().find(({ origin }) => origin === own)?.provider ?? 'other';
}

export function isSetUp(connection: Connection): boolean {
  const { provider, baseUrl, apiKey } = connection;
  return isLocal(provider) || Boolean(baseUrl || (PROVIDERS[provider].address && apiKey));
}

/** What a request costs at an address of the user's own is not known, so there it takes their choice. */
export const makesTitles = ({ titles, baseUrl }: Connection): boolean => titles ?? !baseUrl;

/** The key is not for the provider's own address, and the user has yet to enter the right one. */
export const awaitsAddress = ({ provider, apiKey, baseUrl }: Connection): boolean =>
  !baseUrl && apiKey !== null && (provider === 'other' || (provider === 'anthropic' && !apiKey.startsWith('sk-ant-')));

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;
/** Models that nobody can run at home, and those that Ollama runs in its cloud. */
const HOSTED = /(^|[/.])(claude-|gpt-\d|o\d|gemini-)|[:-]cloud$/;

/** Where the model runs. A server on this device that passes requests on is a `relay`. */
export function locationOf({ connection, model }: Omit<Target, 'effort'>): 'device' | 'relay' | 'remote' {
  if (!LOOPBACK.test(partOf(addressOf(connection), 'hostname'))) return 'remote';
  return HOSTED.test(model) ? 'relay' : 'device';
}

/** The program that runs the model, by its preset or by its usual port on this device. */
export function localServerOf(target: Omit<Target, 'effort'>): LocalProviderId | undefined {
  const { connection, model } = target;
  if (HOSTED.test(model)) return undefined;
  if (isLocal(connection.provider)) return connection.provider;
  if (locationOf(target) !== 'device') return undefined;
  const port = partOf(addressOf(connection), 'port');
  return LOCAL_PROVIDER_IDS.find((id) => partOf(PROVIDERS[id].address, 'port') === port);
}

/** Two targets with the same destination show a chat to the same party. A hash, as chats are synced and addresses are not. */
export function destinationOf(target: Target): string {
  const { connection, model } = target;
  // A router hands each vendor's models to that vendor.
  const vendor = model.includes('/') ? model.split('/')[0] : '';
  return shortHash(`${originOf(connection)} ${locationOf(target) === 'device' ? 'device' : vendor}`).toString(36);
}

const MODELS_KEPT = 8;

/** The connection's models with this one first, keeping what was known of it. */
export function withModel({ models }: Connection, model: ModelInfo): ModelInfo[] {
  const known = models.find(({ id }) => id === model.id);
  return [{ ...known, ...model }, ...models.filter((each) => each !== known)].slice(0, MODELS_KEPT);
}
