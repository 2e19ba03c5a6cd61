import { connectionText } from '../../i18n/connections';
import { failureCause } from '../../i18n/turn-failures';
import { type Connection, hostOf, locationOf, providerOf } from '../../model/connection';
import { ModelError } from '../../model/model';
import { type ProviderId, PROVIDERS } from '../../model/providers';
import { messageOf } from '../../platform/errors';

export const providerName = (provider: ProviderId): string =>
  PROVIDERS[provider].name || connectionText.otherProvider();

export function connectionName(connection: Connection): string {
  const name = providerName(providerOf(connection));
  return connection.baseUrl ? `${name} (${hostOf(connection)})` : name;
}

/** Where the notes go. */
export const destinationText = (connection: Connection, model: string): string =>
  connectionText[locationOf({ connection, model })]({ host: hostOf(connection) });

export const destinationIcon = (connection: Connection, model: string): string =>
  locationOf({ connection, model }) === 'device' ? 'laptop' : 'cloud';

export const failureText = (error: unknown): string =>
  `${error instanceof ModelError ? failureCause[error.failure]() : ''} ${messageOf(error)}`.trim();
