import { headingOf } from '../markdown/blocks';
import { frontMatterOf } from '../markdown/front-matter';
import type { PropertyChanges } from '../markdown/properties';
import { parseLearning, saysTheSame } from './learning-note';

interface LearningInput {
  title: string;
  content: string;
  /** Links to notes, and addresses. */
  sources: string[];
  hosts: string[];
  /** As `YYYY-MM-DD`. */
  today: string;
}

export interface Revision {
  text: string;
  outcome: 'created' | 'confirmed' | 'replaced' | 'appended';
}

const DATE = /^\d{4}-\d\d-\d\d$/;

/** Tells a body that the agent wrote from one that the user has since changed. */
function fingerprint(body: string): string {
  let hash = 0x811c9dc5;
  for (const character of body.replaceAll('\r', '').trim())
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return `v1-${(hash >>> 0).toString(16)}`;
}

/** Appended entries stand under a heading that is their date. */
function latestEntry(body: string): string {
  const lines = body.split(/\r?\n/);
  const start = lines.map(headingOf).findLastIndex((heading) => heading?.level === 2 && DATE.test(heading.text));
  return lines.slice(start + 1).join('\n');
}

/** The note with the learning saved in it. What the user wrote in it, in the text or the properties, is kept. */
export async function revise(existing: string | null, learning: LearningInput): Promise<Revision> {
  const text = existing ?? '';
  const head = text.slice(0, frontMatterOf(text)?.body ?? Number(text.startsWith('\uFEFF')));
  const body = text.slice(head.length);
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  const withLineBreaks = (lines: string): string => lines.replace(/\r?\n/g, lineBreak);
  const content = learning.content.replaceAll('\r\n', '\n').trim();
  const isUnedited = body.trim() === '' || (await parseLearning(text)).fingerprint === fingerprint(body);
  const outcome =
    existing === null
      ? 'created'
      : saysTheSame(latestEntry(body), content)
        ? 'confirmed'
        : isUnedited
          ? 'replaced'
          : 'appended';
  const added = body.trimEnd() + withLineBreaks(`\n\n## ${learning.today}\n\n${content}\n`);
  const revised = outcome === 'confirmed' ? body : outcome === 'appended' ? added : withLineBreaks(`${content}\n`);

  const steps: PropertyChanges[] = [
    {
      set: existing === null ? { title: learning.title, created: learning.today } : { updated: learning.today },
      // `unverified` is never cleared here, since a later chat may only be repeating this note.
      add_items: { sources: learning.sources, unverified: outcome === 'confirmed' ? [] : learning.hosts },
    },
    { set: outcome === 'created' || outcome === 'replaced' ? { fingerprint: fingerprint(revised) } : {} },
  ];
  const { changeProperties } = await import('../markdown/properties');
  const block = frontMatterOf(head) ? head.replace(/(?<!\n)$/, lineBreak) : head + withLineBreaks('---\n---\n');
  try {
    return { outcome, text: steps.reduce((changed, step) => changeProperties(changed, step), block) + revised };
  } catch (error) {
    throw new Error(`The existing learning cannot be updated: ${(error as Error).message}. Tell the user.`);
  }
}
