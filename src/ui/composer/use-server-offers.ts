import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { McpServer } from '../../mcp/servers';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';

/**
 * What the trusted MCP servers list, asked again each time that it becomes `wanted`. A slow server holds up no other,
 * and one that fails offers nothing: the next message says why.
 */
export function useServerOffers<Offer>(wanted: boolean, list: (server: McpServer) => Promise<Offer[]>): Offer[] {
  const { mcp } = useServices();
  const [offers, setOffers] = useState<ReadonlyMap<string, Offer[]>>(new Map());
  useLayoutEffect(() => {
    if (!wanted) return;
    let current = true;
    const ask = async (): Promise<void> => {
      const servers = (await mcp.configured()).servers.filter(({ trusted }) => trusted);
      setOffers((known) => new Map(servers.map(({ name }) => [name, known.get(name) ?? []])));
      const asking = servers.map(async (server) => {
        const listed = await list(server).catch(() => []);
        if (current) setOffers((known) => new Map(known).set(server.name, listed));
      });
      await Promise.all(asking);
    };
    showErrors(ask());
    return () => void (current = false);
  }, [wanted]);
  return useMemo(() => [...offers.values()].flat(), [offers]);
}
