import { type AddressInfo, Server, Socket } from 'node:net';

interface Target {
  host?: string;
  port?: number | string;
  path?: string;
}

/** For the rest of this process's life: a connection to anything but its own servers is not made, but reported. */
export function keepToOwnServers(report: (error: Error) => void): void {
  const servers = new Set<Server>();
  const isOwn = ({ host = 'localhost', port }: Target): boolean =>
    ['localhost', '127.0.0.1'].includes(host) &&
    [...servers].some((server) => (server.address() as AddressInfo | null)?.port === Number(port));

  const { listen } = Server.prototype;
  Server.prototype.listen = function (this: Server, ...args: unknown[]) {
    servers.add(this.once('close', () => servers.delete(this)));
    return Reflect.apply(listen, this, args) as Server;
  };
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    // Node passes its own arguments as one array.
    const target = args.flat()[0] as Target;
    if (isOwn(target)) return Reflect.apply(connect, this, args) as Socket;
    const error = new Error(`This run has no server at ${target.path ?? `${target.host}:${target.port}`}.`);
    report(error);
    return this.destroy(error);
  };
}
