import { newConnection } from './connect';
import type { Connection } from './connection';
import type { Model, ModelInfo } from './model';
import { LOCAL_PROVIDER_IDS, type LocalAddresses } from './providers';

const TIMEOUT_MS = 3000;

export interface FoundServer {
  connection: Connection;
  models: ModelInfo[];
}

/** Servers list their models for search by meaning among the others. */
export const isForChat = ({ id }: ModelInfo): boolean => !/embed/i.test(id);

/** Asks each address for its models, with no key. Whatever else listens there is passed over. */
export async function findLocalServers(
  connect: (connection: Connection) => Model,
  addresses: LocalAddresses,
): Promise<FoundServer[]> {
  const answers = await Promise.allSettled(
    LOCAL_PROVIDER_IDS.map(async (provider) => {
      const connection = newConnection(provider, addresses[provider]);
      return { connection, models: await connect(connection).listModels(AbortSignal.timeout(TIMEOUT_MS)) };
    }),
  );
  return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
}
