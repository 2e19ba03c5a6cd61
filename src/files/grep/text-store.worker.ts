import { expose } from 'comlink';
import { literalOf } from './find-lines';
import { TextStore } from './text-store';

// The parser of patterns is in this bundle only.
const api = Object.assign(new TextStore(), { literalOf });

export type TextWorker = typeof api;

expose(api);
