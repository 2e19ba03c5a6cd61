import { IndexedVault, type KnowledgeOptions, type KnowledgeService } from './service';

export type { KnowledgeService };

/** Cheap enough for `onload`: the worker starts once the layout is ready. */
export const createKnowledge = (options: KnowledgeOptions): KnowledgeService => new IndexedVault(options);
