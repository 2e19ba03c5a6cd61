import { join } from 'node:path';
import { createHttp } from '../../../src/network/node/http';
import { createMeaningDisk } from '../../../src/search/meaning/node/disk';
import type { Search } from '../../../src/search/search';
import { DOWNLOADS, fetchModel } from '../../headless/downloads';
import type { WithMeaning } from '../../headless/services';
import { pathsOf, type Ranker } from '../misses';

/** The model in one worker. A vault's vectors are kept between runs, under its name. */
export async function onDevice(name: string): Promise<WithMeaning> {
  const http = createHttp();
  return {
    system: { http, meaning: createMeaningDisk(join(DOWNLOADS, name), http) },
    settings: { modelFolder: await fetchModel() },
    maxThreads: 1,
    onStatus(status) {
      if (status.state === 'failed') throw new Error(status.detail);
    },
  };
}

export const rankerOf =
  (search: Search): Ranker =>
  (query) =>
    search.find(query, new AbortController().signal).then(pathsOf);
