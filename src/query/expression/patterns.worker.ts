import { expose } from 'comlink';
import { runPatterns } from './patterns';

expose({ runPatterns });
