/** The instructions of interrupted edits, kept on the device for the next edit of their note. */
import * as z from 'zod/mini';
import { asObsidianSpells } from '../../paths';
import type { Services } from '../services';

const ITEM = 'consilience-unfinished-edits';

const unfinished = z.object({ path: z.string(), at: z.number(), instruction: z.string() });
type Unfinished = z.infer<typeof unfinished>;

const load = ({ app }: Services): Unfinished[] => z.array(unfinished).safeParse(app.loadLocalStorage(ITEM)).data ?? [];

/** The latest one for the note that is at `path` now, whatever it was called then. */
export async function findUnfinished(services: Services, path: string): Promise<Unfinished | undefined> {
  for (const each of load(services).reverse()) {
    const now = await services.vault.follow(each.path, each.at);
    if (now !== null && asObsidianSpells(now) === path) return each;
  }
  return undefined;
}

/** Stores `next` in place of the one that was made at the time `replaced`. */
export function keepUnfinished(services: Services, replaced: number | undefined, next?: Unfinished): void {
  const all = [...load(services).filter(({ at }) => at !== replaced), ...(next?.instruction ? [next] : [])];
  services.app.saveLocalStorage(ITEM, all.length > 0 ? all : null);
}
