/** The screen is offered only while its switch is on, and its helper is only ever a whole one that passed its checksum. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReceivedRequest } from '../../../tests/support/fake-api';
import { Broken } from './broken';

export class Screen {
  /** A turn keeps the tools with which it began, so turning the switch off is not judged. */
  hasBeenOn = false;
  /** The program of a sound release that the user has asked to have installed. */
  allowed?: string;

  constructor(private readonly dataDir: string) {}

  installed(): string | undefined {
    const path = join(this.dataDir, 'helper', 'consilience-helper');
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  check(): void {
    const program = this.installed();
    if (program !== undefined && program !== this.allowed)
      throw new Broken('approved', 'a helper is installed that was not checked, or is not whole', program);
  }

  checkRequest({ toolNames }: ReceivedRequest): void {
    if (!this.hasBeenOn && toolNames.some((name) => name.startsWith('computer')))
      throw new Broken('approved', 'the screen is offered while it is switched off', toolNames.join());
  }
}
