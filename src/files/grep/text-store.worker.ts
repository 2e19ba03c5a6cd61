import { expose } from 'comlink';
import { TextStore } from './text-store';

expose(new TextStore());
