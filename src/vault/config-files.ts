import { parseJson } from '../text/json';
import type { Files } from './disk';

const MAX_CONFIG_BYTES = 20 * 2 ** 20;

/** JSON files of Obsidian's configuration folder, as they are on disk now. One that is missing or broken is null. */
export async function readConfigFiles(files: Files, configDir: string, names: string[]): Promise<unknown[]> {
  const paths = names.map((name) => `${configDir}/${name}`);
  return (await files.readTexts(paths, MAX_CONFIG_BYTES)).map((file) => parseJson(file?.text ?? ''));
}
