import { frontMatterOf } from '../markdown/front-matter';
import type { PropertyChanges } from '../markdown/properties';
import { bomOf } from '../text/bom';
import { lineBreakOf } from '../text/line-breaks';
import { fingerprint, latestEntry, parseLearning, saysTheSame } from './learning-note';

interface LearningInput {
  title: string;
  content: string;
  /** Links to notes, and addresses. */
  sources: string[];
  /** Entries of `sources` that one of those replaces. */
  formerSources: string[];
  hosts: string[];
  evidence?: string;
  /** As `YYYY-MM-DD`. */
  today: string;
}

export interface Revision {
  text: string;
  outcome: 'created' | 'confirmed' | 'replaced' | 'appended';
}

/** The note with the learning saved in it. What the user wrote in it, in the text or the properties, is kept. */
export async function revise(existing: string | null, learning: LearningInput): Promise<Revision> {
  const text = existing ?? '';
  const head = text.slice(0, frontMatterOf(text)?.body ?? bomOf(text).length);
  const body = text.slice(head.length);
  const lineBreak = lineBreakOf(text);
  const withLineBreaks = (lines: string): string => lines.replace(/\r?\n/g, lineBreak);
  const content = learning.content.replaceAll('\r\n', '\n').trim();
  const note = await parseLearning(text);
  const isUnedited = body.trim() === '' || note.fingerprint === fingerprint(body);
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

  const outdated = [
    ...(note.confirmed ? ['confirmed'] : []),
    ...(note.evidence && !learning.evidence ? ['evidence'] : []),
  ];
  const steps: PropertyChanges[] = [
    {
      set: existing === null ? { title: learning.title, created: learning.today } : { updated: learning.today },
      // `unverified` is never cleared here, since a later chat may only be repeating this note.
      add_items: { sources: learning.sources, unverified: outcome === 'confirmed' ? [] : learning.hosts },
      remove_items: { sources: learning.formerSources },
    },
    { set: outcome === 'created' || outcome === 'replaced' ? { fingerprint: fingerprint(revised) } : {} },
    { set: learning.evidence ? { evidence: learning.evidence } : {} },
    // What vouched for the earlier fact does not vouch for the new one.
    { remove: outcome === 'confirmed' ? [] : outdated },
  ];
  const { changeProperties } = await import('../markdown/properties');
  const block = frontMatterOf(head) ? head.replace(/(?<!\n)$/, lineBreak) : head + withLineBreaks('---\n---\n');
  try {
    return { outcome, text: steps.reduce((changed, step) => changeProperties(changed, step), block) + revised };
  } catch (error) {
    throw new Error(`The existing learning cannot be updated: ${(error as Error).message}. Tell the user.`);
  }
}
