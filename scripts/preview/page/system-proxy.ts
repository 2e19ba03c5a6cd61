/** Takes the place of `src/plugin/node/system.ts` in the preview's bundle: the same calls, run on the server. */
import { connect } from '../rpc';
import { openSocket } from './address';

interface SystemServer {
  create(options: unknown): Promise<void>;
  system: { dispose(): Promise<void> };
}

export function createSystem(options: unknown): object {
  const socket = openSocket('/system');
  const server = connect<SystemServer>(socket);
  void server.create(options);
  let disposed: Promise<void> | undefined;
  const dispose = (): Promise<void> => (disposed ??= server.system.dispose().finally(() => socket.close()));
  return new Proxy({}, { get: (_, key): unknown => (key === 'dispose' ? dispose : Reflect.get(server.system, key)) });
}
