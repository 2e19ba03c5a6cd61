/**
 * One run of the app, from its start to its death. All that it does to the disk, the network and other processes goes
 * through here. So it can be killed between any two calls, with no chance to clean up, and yet needs no new process.
 */
import fs from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import type { ClientRequest } from 'node:http';
import { createRequire } from 'node:module';
import { Stream, type Readable } from 'node:stream';
import type { Disk } from '../preview/backend';
import { beginWork, clock, timers } from './time';

export class Killed extends Error {}

type Call = (...args: unknown[]) => unknown;
type Wrap = (name: string, call: Call, args: unknown[]) => unknown;

const CHANGES_DISK = /^((re)?write|append|copy|cp|rename|rm|remove|unlink|mkdir|link|symlink|f?truncate)/;
const NEEDS_ROOM = /^(write|append|copy|cp)/;

const requireReal = createRequire(__filename);
const never = new Promise<never>(() => {});
const noRoom = (): Error => Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });

const isInPlace = ([descriptor, , , length, position]: unknown[]): boolean =>
  typeof position === 'number' && position + Number(length) <= fs.fstatSync(descriptor as number).size;

/** A copy of a module or object whose functions, classes aside, go through `wrap`. */
function wrapped<T extends object>(target: T, wrap: Wrap, names = Object.keys(target)): T {
  const entries = names.map((name) => {
    const member = target[name as keyof T];
    if (typeof member !== 'function' || /^[A-Z]/.test(name)) return [name, member];
    return [name, new Proxy(member, { apply: (_, __, args) => wrap(name, member.bind(target) as Call, args) })];
  });
  return Object.fromEntries(entries) as T;
}

export class Lifetime {
  private readonly ending = new AbortController();
  private readonly cleanUps = new Set<() => unknown>();
  private readonly descriptors = new Map<number, string>();
  private readonly modules = new Map<string, unknown>();
  /** It dies instead of making the change to the disk that brings this to zero. */
  changesLeft = Infinity;

  constructor(private readonly isFull: (location: string) => boolean) {}

  get over(): boolean {
    return this.ending.signal.aborted;
  }

  /** For what the system takes from a dead process. */
  onEnd(cleanUp: () => unknown): void {
    this.cleanUps.add(cleanUp);
  }

  end(): void {
    if (this.over) return;
    this.ending.abort();
    for (const cleanUp of this.cleanUps) cleanUp();
    clock.reset();
  }

  /** Closes what files are still open. Calls that were under way must have returned first. */
  closeFiles(): void {
    for (const descriptor of this.descriptors.keys()) fs.closeSync(descriptor);
    this.descriptors.clear();
  }

  require(id: string): unknown {
    const name = id.replace(/^node:/, '');
    if (!this.modules.has(name)) this.modules.set(name, this.guard(name, requireReal(id) as object));
    return this.modules.get(name);
  }

  /** The host's own way to the vault. */
  disk(disk: Disk, root: string): Disk {
    return wrapped(disk, (name, call, args) => {
      if (name === 'watch') return call(args[0], AbortSignal.any([args[1] as AbortSignal, this.ending.signal]));
      const append = (args[2] as { append?: boolean } | undefined)?.append;
      return this.later(() => {
        this.before(append ? 'append' : name.replace(/^write$/, 'writeFile'), `${root}/${String(args[0])}`);
        return call(...args);
      });
    });
  }

  private guard(name: string, module: object): object {
    switch (name) {
      case 'fs':
        return { ...wrapped(module, this.onFiles), promises: this.require('fs/promises') };
      case 'fs/promises':
        return wrapped(module, this.onPromisedFiles);
      case 'zlib':
        return wrapped(module, (_, call, args) => call(...this.withTrackedCallback(args)));
      case 'http':
        return wrapped(module, this.onHttp);
      case 'timers':
        return { ...module, ...timers };
      default:
        return module;
    }
  }

  /** Throws what the call would meet. A file that is written whole has been emptied by then, as on a real disk. */
  private before(name: string, target: unknown, options?: unknown): void {
    if (!this.over && CHANGES_DISK.test(name) && --this.changesLeft <= 0) this.end();
    if (this.over) throw new Killed();
    const location = typeof target === 'number' ? (this.descriptors.get(target) ?? '') : String(target);
    if (!NEEDS_ROOM.test(name) || !this.isFull(location)) return;
    if (name.startsWith('writeFile') && typeof target === 'string')
      fs.writeFileSync(target, '', options as fs.WriteFileOptions);
    throw noRoom();
  }

  private beforeFileCall(name: string, args: unknown[]): void {
    this.before(name, args[/^(copy|cp)/.test(name) ? 1 : 0], typeof args[2] === 'object' ? args[2] : undefined);
  }

  /** A dead process hears of no result. */
  private later(work: () => unknown): Promise<unknown> {
    const result = new Promise((resolve) => resolve(work())).finally(beginWork());
    const deliver = (): Promise<unknown> => (this.over ? never : result);
    return result.then(deliver, deliver);
  }

  private withTrackedCallback(args: unknown[]): unknown[] {
    const callback = args.at(-1);
    if (typeof callback !== 'function') return args;
    const done = beginWork();
    return args.with(-1, (...results: unknown[]) => {
      done();
      if (!this.over) callback(...results);
    });
  }

  private readonly onFiles: Wrap = (name, call, args) => {
    this.beforeFileCall(name === 'writeSync' && isInPlace(args) ? 'rewrite' : name, args);
    if (name === 'statfsSync' && this.isFull(String(args[0]))) return { ...(call(...args) as object), bavail: 0 };
    const result = call(...(name === 'watch' ? args : this.withTrackedCallback(args)));
    if (name === 'openSync') this.descriptors.set(result as number, String(args[0]));
    if (name === 'closeSync') this.descriptors.delete(args[0] as number);
    if (name === 'watch') this.onEnd(() => (result as fs.FSWatcher).close());
    if (result instanceof Stream) this.onEnd((result as Readable).once('close', beginWork()).destroy.bind(result));
    return result;
  };

  private readonly onPromisedFiles: Wrap = (name, call, args) =>
    this.later(async () => {
      this.beforeFileCall(name, args);
      const result = await call(...args);
      return name === 'open' ? this.guardHandle(result as FileHandle, String(args[0])) : result;
    });

  private guardHandle(handle: FileHandle, location: string): FileHandle {
    if (this.over) void handle.close();
    this.onEnd(() => handle.close());
    const onCall: Wrap = (name, call, args) =>
      this.later(() => {
        this.before(name.replace('writeFile', 'write'), location);
        return call(...args);
      });
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(handle));
    return wrapped(handle, onCall, [...names, 'close']);
  }

  private readonly onHttp: Wrap = (name, call, args) => {
    if (this.over) throw new Killed();
    if (name !== 'request') return call(...args);
    const request = (call(...args) as ClientRequest).once('close', beginWork());
    this.onEnd(() => request.destroy());
    return request;
  };
}
