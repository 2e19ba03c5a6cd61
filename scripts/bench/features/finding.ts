/** The features that find and read. */
import { toolUse } from '../../../tests/support/fake-api';
import type { App } from '../../preview/obsidian/app';
import { times } from '../benchmark';
import { addMcpServer, composer, type WithServices } from '../in-pane';
import { calling, type Case } from './driving';
import { OFFERS } from './servers';
import { fact } from './vault';

declare const app: App;

const related: Case =
  ({ open, command, find }) =>
  async () => {
    await open('Journal');
    await command('show-related-notes');
    await find('.csl-related li');
  };

export const FINDING: Record<string, Case> = {
  'vault-map':
    ({ say, api }) =>
    async () => {
      await say('Hello.');
      if (!JSON.stringify(api.lastRequest.body.messages).includes('<vault_map>')) throw new Error('No map was sent.');
    },
  'search-also': calling('search', { query: fact(1), also: times(5, (n) => fact(n + 2)) }, /direct match/),
  'search-like': calling('search', { like: 'Journal.md' }, /Into\.md/),
  duplicates: calling('graph', { report: 'duplicates' }, /share \d+% of their text/),
  related,
  'query-table':
    ({ call, click, find }) =>
    async () => {
      await call(toolUse('query', { base: 'order: [created, tags]\ngroupBy: status', limit: 1000 }), /draft/);
      await click('.csl-result .csl-more');
      await find('.csl-result tr:nth-child(50)');
    },
  'history-changes': calling('history', {}, /Tidy up/),
  'history-path': calling('history', { path: 'Journal.md' }, /Tidy up/),
  'history-query': calling('history', { query: 'lot weighs' }, /Tidy up/),
  'note-changes': async ({ open, command, find }) => {
    await open('Journal');
    return () => command('note-changes').then(() => find('.csl-note-changes .csl-changes'));
  },
  learnings:
    ({ command, find }) =>
    () =>
      command('show-learnings').then(() => find('.csl-learning')),
  word: calling('read', { path: 'Report.docx' }, /Lot 1 /),
  excel: calling('read', { path: 'Sales.xlsx' }, /40000/),
  powerpoint: calling('read', { path: 'Talk.pptx' }, /Lot 1 /),
  epub: calling('read', { path: 'Novel.epub' }, /Part 1/),
};

const offering =
  (typed: string): Case =>
  async ({ page, find, scale, servers, say }) => {
    await addMcpServer(page, { url: servers.mcp });
    await say('Connected.');
    const last = `offer${OFFERS * scale - 1}`;
    return async () => {
      await composer(page).pressSequentially(typed + last);
      await find('[role=option]:first-of-type', last);
    };
  };

export const REMOTE_MCP: Record<string, Case> = {
  'mcp-call':
    ({ page, call, click, servers }) =>
    async () => {
      await addMcpServer(page, { url: servers.mcp });
      await Promise.all([call(toolUse('mcp__bench__tool0', {}), /Lot 1 /), click('.csl-card .mod-cta')]);
    },
  'mcp-prompts': offering('/bench:'),
  'mcp-resources': offering('@'),
};

const indexing: Case =
  ({ page, servers }) =>
  () =>
    page.evaluate(async (embeddingsUrl) => {
      const { settings, meaning } = await (app.plugins.plugins.consilience as unknown as WithServices).services();
      await settings.update({ meaning: 'endpoint', embeddingsUrl, embeddingsModel: 'bench' });
      for (let status; (status = meaning.status()).state !== 'ready';) {
        if (status.state === 'failed') throw new Error(status.detail);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    }, servers.embeddings);

const onceIndexed =
  (next: Case): Case =>
  async (bench) => {
    await (
      await indexing(bench)
    )();
    return next(bench);
  };

export const MEANING: Record<string, Case> = {
  'meaning-index': indexing,
  'meaning-search': onceIndexed(calling('search', { query: '自転車' }, /Chain\.md/)),
  'meaning-related': onceIndexed(related),
  'meaning-unlinked': onceIndexed(calling('graph', { report: 'missing_links' }, /\[\[/)),
};
