/** The `query` and `list` tools alone, as a plugin, so that they can be timed in the page without a model. */
import { getAllTags, Plugin } from 'obsidian';
import { grepTool } from '../../src/files/tools/grep';
import { listTool } from '../../src/files/tools/list';
import { queryTool } from '../../src/query/tool';
import { answerOf, vaultWithPrivateDiary } from './probe';

export interface QueryProbe {
  call(tool: 'query' | 'list' | 'grep', input: object): Promise<string>;
  /** By status, the notes created since that day: a loop written for this one question, with no privacy and no pauses. */
  countByHand(since: string): Record<string, number>;
  taggedByHand(tag: string): number;
}

export default class QueryPlugin extends Plugin {
  override onload(): void {
    const { app } = this;
    const vault = vaultWithPrivateDiary(app);
    const tools = { query: queryTool(vault), list: listTool(vault), grep: grepTool(vault) };
    const probe: QueryProbe = {
      call: (tool, input) => answerOf(tools[tool], input),
      countByHand(since) {
        const counts: Record<string, number> = {};
        for (const file of app.vault.getMarkdownFiles()) {
          const { created = '', status = '' } = (app.metadataCache.getFileCache(file)?.frontmatter ?? {}) as Record<
            string,
            string
          >;
          if (created >= since) counts[status] = (counts[status] ?? 0) + 1;
        }
        return counts;
      },
      taggedByHand: (tag) =>
        app.vault
          .getMarkdownFiles()
          .filter((file) => getAllTags(app.metadataCache.getFileCache(file) ?? {})?.includes(tag)).length,
    };
    Object.assign(window, { probe });
  }
}
