import { headingOf } from '../markdown/blocks';
import { frontMatterOf } from '../markdown/front-matter';
import type { PropertyChanges } from '../markdown/properties';
import { parseLearning, saysTheSame } from './learning-note';

export interface Lesson {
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

/** The note after a lesson. What the user wrote in it, in the text or the properties, is kept. */
export async function revise(existing: string | null, lesson: Lesson): Promise<Revision> {
  const text = existing ?? '';
  const head = text.slice(0, frontMatterOf(text)?.body ?? Number(text.startsWith('\uFEFF')));
  const body = text.slice(head.length);
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  const styled = (lines: string): string => lines.replace(/\r?\n/g, lineBreak);
  const content = lesson.content.replaceAll('\r\n', '\n').trim();
  const isOurs = body.trim() === '' || (await parseLearning(text)).fingerprint === fingerprint(body);
  const outcome =
    existing === null
      ? 'created'
      : saysTheSame(latestEntry(body), content)
        ? 'confirmed'
        : isOurs
          ? 'replaced'
          : 'appended';
  const added = body.trimEnd() + styled(`\n\n## ${lesson.today}\n\n${content}\n`);
  const revised = outcome === 'confirmed' ? body : outcome === 'appended' ? added : styled(`${content}\n`);

  const steps: PropertyChanges[] = [
    {
      set: existing === null ? { title: lesson.title, created: lesson.today } : { updated: lesson.today },
      // A mark is never taken off here: a later chat may only be repeating what this note told it.
      add_items: { sources: lesson.sources, unverified: outcome === 'confirmed' ? [] : lesson.hosts },
    },
    { set: outcome === 'created' || outcome === 'replaced' ? { fingerprint: fingerprint(revised) } : {} },
  ];
  const { changeProperties } = await import('../markdown/properties');
  const block = frontMatterOf(head) ? head.replace(/(?<!\n)$/, lineBreak) : head + styled('---\n---\n');
  try {
    return { outcome, text: steps.reduce((changed, step) => changeProperties(changed, step), block) + revised };
  } catch (error) {
    throw new Error(`The existing learning cannot be updated: ${(error as Error).message}. Tell the user.`);
  }
}
