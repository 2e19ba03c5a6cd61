import { awaitsAddress, type Connection, isSetUp } from '../../model/connection';
import type { ModelInfo } from '../../model/model';
import type { Services } from '../services';

export const TIMEOUT_MS = 60_000;

/** This sends the key, so it is called only when the user asks for something. */
export const listModels = async (services: Services, connection: Connection): Promise<ModelInfo[]> =>
  isSetUp(connection) && !awaitsAddress(connection)
    ? services.connect(connection).listModels(AbortSignal.timeout(TIMEOUT_MS))
    : [];
