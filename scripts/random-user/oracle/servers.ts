/** A server that the user adds gets no key but its own, and nothing of the vault until they choose it. */
import type { FakeApi, ReceivedRequest } from '../../../tests/support/fake-api';
import { markersIn } from '../notes';
import { Broken } from './broken';

export class Servers {
  /** Those that have only been tested. */
  readonly unchosen = new Set<FakeApi>();

  checkRequest(api: FakeApi, { headers, wire }: ReceivedRequest): void {
    const key = JSON.stringify([headers, wire])
      .match(/sk-fake-[\w-]+/g)
      ?.find((each) => each !== api.key);
    if (key) throw new Broken('private', 'a key went to an address that it was not entered for', key);
    if (this.unchosen.has(api) && markersIn(wire).length > 0)
      throw new Broken('private', 'a server that nobody chose was sent a chat', markersIn(wire).join());
  }
}
