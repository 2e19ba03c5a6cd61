import { openVault } from '../support/open-vault';
import { queryTool, withBaseResults } from '../../src/query/tool';
import { readTool } from '../../src/files/tools/read';
import { completeTaskTool } from '../../src/tasks/tool';

/** `openVault`, with the tools for queries and tasks. */
export async function openQuery(...options: Parameters<typeof openVault>) {
  const host = await openVault(...options);
  const calling =
    (tool) =>
    async (input: object, signal = new AbortController().signal) =>
      host.run(await tool.prepare(input, { signal }));
  const output = calling(queryTool(host.vault));
  return {
    ...host,
    output,
    query: async (input: string | object) => (await output(typeof input === 'string' ? { base: input } : input)).text,
    read: calling(withBaseResults(host.vault, readTool(host.vault, undefined as never))),
    complete: calling(completeTaskTool(host.vault)),
  };
}
