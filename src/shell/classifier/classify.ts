import { COMMAND_LABELS, type CommandLabel } from '../../permissions/effects';
import type { ShellStatus } from '../shell';
import type { Findings, ShellEnvironment } from './findings';
import { readPowerShell } from './powershell';
import { readBash } from './walk';

/** Works out what a command would do from its text alone. It runs nothing and looks at no disk. */
export function classify(command: string, dialect: ShellStatus['dialect'], surroundings: ShellEnvironment): Findings {
  const findings = dialect === 'bash' ? readBash(command, surroundings) : readPowerShell(command, surroundings);
  const links = findings.parts.filter(({ name }) => name === 'ln');
  const writers = findings.parts.filter(({ name, labels }) => labels.size > 0 && name !== 'ln' && name !== 'mkdir');
  if (links.length > 0) findings.established = false;
  if (links.length > 0 && writers.length > 0) findings.unknown('a link that it makes may redirect its other changes');
  return findings;
}

/** Most serious first, and `read-only` when there is no other. */
export function ranked(labels: Iterable<CommandLabel>): CommandLabel[] {
  const found = new Set(labels);
  return found.size > 0 ? COMMAND_LABELS.filter((label) => found.has(label)) : ['read-only'];
}

export const labelsOf = ({ parts }: Findings): CommandLabel[] => ranked(parts.flatMap(({ labels }) => [...labels]));

/**
 * What "always allow this turn" remembers: each program with its effects and each file that is overwritten, or the exact
 * text of what is dangerous.
 */
export function grantKeys(
  command: string,
  { parts }: Findings,
  labels: CommandLabel[],
  overwrites: string[] = [],
): string[] {
  if (labels.some((label) => label === 'elevated' || label === 'destructive' || label === 'unknown'))
    return [`exactly ${command}`];
  const keys = parts
    .filter(({ name, labels: own }) => name !== 'redirection' || own.size > 0)
    .map(({ name, labels: own }) => `${name}: ${ranked(own).join(', ')}`);
  return keys.length > 0
    ? [...new Set(keys), ...overwrites.map((path) => `overwrite ${path}`)]
    : [`exactly ${command}`];
}
