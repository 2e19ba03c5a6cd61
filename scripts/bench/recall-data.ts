/** Third-party data, not part of the project. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { projectRoot } from '../build';
import { readNotes } from '../headless/vault';
import { createScratchVault } from '../preview/scratch-vault';
import type { Note } from './engine-of';

/** A folder for each set, with `notes.jsonl` and `dev.jsonl`. */
export const RECALL_DATA = resolve(projectRoot, process.env.RECALL_DATA ?? '../shared/data/recall');
export const SETS = ['hotpotqa', '2wiki', 'musique', 'jsquad'];

/** A folder for each vault, with `vault.tar.gz` and `questions.jsonl`. */
export const RECALL_VAULTS = resolve(projectRoot, process.env.RECALL_VAULTS ?? '../shared/data/personal');
export const VAULTS = ['vault-of-knowledge', 'nishio'];

/** Two sets of weights, each fitted on one fold of every set. */
export const FOLD_WEIGHTS = join(__dirname, 'fold-weights.json');

export interface Question {
  query: string;
  gold: string[];
  /** In a personal vault: `keywords`, `question`, `topic`, `vague` or `cross`. */
  kind?: string;
  /** One of the gold notes is enough. */
  any?: boolean;
}

export const readLines = <Line>(path: string): Line[] =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Line);

/** The paragraphs of one article are `Title.md`, `Title (2).md` and so on. */
const articlesOf = ({ gold }: Question): string[] => gold.map((path) => path.replace(/( \(\d+\))?\.md$/, ''));

/** A fixed split into two halves. Questions that want the same article stay together. */
export function foldsOf(questions: readonly Question[]): Question[][] {
  const groups = new Map<string, Set<string>>();
  for (const articles of questions.map(articlesOf)) {
    const group = new Set(articles.flatMap((article) => [...(groups.get(article) ?? [article])]));
    for (const article of group) groups.set(article, group);
  }
  const [first, second]: [Question[], Question[]] = [[], []];
  const foldOfGroup = new Map<Set<string> | undefined, Question[]>();
  for (const question of questions) {
    const group = groups.get(articlesOf(question)[0] ?? '');
    const fold = foldOfGroup.get(group) ?? (first.length <= second.length ? first : second);
    foldOfGroup.set(group, fold);
    fold.push(question);
  }
  return [first, second];
}

export const readSet = (set: string): { notes: Note[]; folds: Question[][] } => ({
  notes: readLines<Note>(join(RECALL_DATA, set, 'notes.jsonl')),
  folds: foldsOf(readLines<Question>(join(RECALL_DATA, set, 'dev.jsonl'))),
});

/** Unpacks a personal vault, or writes out a set's notes, for the time of `use`. */
export async function inFolder<T>(name: string, use: (root: string, questions: Question[]) => Promise<T>): Promise<T> {
  const set = SETS.includes(name) ? readSet(name) : undefined;
  const scratch = createScratchVault(Object.fromEntries(set?.notes.map(({ path, text }) => [path, text]) ?? []));
  try {
    if (!set) execFileSync('tar', ['xzf', join(RECALL_VAULTS, name, 'vault.tar.gz'), '-C', scratch.root]);
    return await use(scratch.root, set?.folds.flat() ?? readLines(join(RECALL_VAULTS, name, 'questions.jsonl')));
  } finally {
    scratch.remove();
  }
}

export const readVault = (name: string): Promise<{ notes: Note[]; questions: Question[] }> =>
  inFolder(name, async (root, questions) => ({ notes: await readNotes(root), questions }));
