export type { IndexSource as Shelf } from './index-source';
