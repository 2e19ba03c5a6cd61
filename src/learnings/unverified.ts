import { frontMatterOf } from '../markdown/front-matter';
import { parseLearning } from './learning-note';

/** The note with these hosts among its `unverified`. */
export async function markUnverified(text: string, hosts: readonly string[]): Promise<string> {
  const { unverified } = await parseLearning(text);
  if (hosts.every((host) => unverified.includes(host))) return text;
  const { changeProperties } = await import('../markdown/properties');
  try {
    return changeProperties(text, { add_items: { unverified: [...hosts] } });
  } catch {
    // A page could ask for broken properties in order to go unmarked. `parseLearning` finds the line all the same.
    const line = `unverified: ${JSON.stringify(hosts)}`;
    if (!frontMatterOf(text)) return changeProperties('', { set: { unverified: hosts } }) + text;
    return unverified.length > 0 ? text : text.replace(/\r?\n/, (end) => end + line + end);
  }
}
