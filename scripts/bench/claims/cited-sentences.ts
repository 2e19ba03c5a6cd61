/**
 * Model-labelled sentences that cite real vaults. The vaults are third-party data, so only a path and lines are kept
 * here, and `{3:12}` in a quotation stands for those characters of the cited lines.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathAsSource } from '../../../src/claims/check';
import { createScratchVault } from '../../preview/scratch-vault';
import { readLines, RECALL_VAULTS } from '../recall-data';

interface Row {
  vault: string;
  path: string;
  lines: [number, number];
  faithful: string;
  /** The same with one figure or quotation changed. */
  altered: string;
}

export interface CitedPair extends Pick<Row, 'faithful' | 'altered'> {
  /** The cited lines and the note's path, as the pane gives them to the check. */
  sources: string[];
}

export const PARTS = ['development', 'held-out', 'multi-line'] as const;

const ARCHIVES: Record<string, string> = {
  nishio: join(RECALL_VAULTS, 'nishio/vault.tar.gz'),
  'vault-of-knowledge': join(RECALL_VAULTS, 'vault-of-knowledge/vault.tar.gz'),
  kepano: join(RECALL_VAULTS, '../vaults/kepano.tar.gz'),
  'tasks-docs': join(RECALL_VAULTS, '../vaults/tasks-docs.tar.gz'),
};

export const hasVaults = (): boolean => Object.values(ARCHIVES).every((archive) => existsSync(archive));

export function readPairs(part: (typeof PARTS)[number]): CitedPair[] {
  const rows = readLines<Row>(join(__dirname, `${part}.jsonl`));
  return Object.entries(ARCHIVES).flatMap(([name, archive]) => {
    const scratch = createScratchVault({});
    try {
      execFileSync('tar', ['xzf', archive, '-C', scratch.root]);
      return rows
        .filter(({ vault }) => vault === name)
        .map(({ path, lines: [first, last], faithful, altered }) => {
          const lines = readFileSync(join(scratch.root, path), 'utf8').split(/\r?\n/);
          const passage = lines.slice(first - 1, last).join('\n');
          const fill = (sentence: string): string =>
            sentence.replace(/\{(\d+):(\d+)\}/g, (_, start: string, end: string) => passage.slice(+start, +end));
          return { faithful: fill(faithful), altered: fill(altered), sources: [passage, pathAsSource(path)] };
        });
    } finally {
      scratch.remove();
    }
  });
}
