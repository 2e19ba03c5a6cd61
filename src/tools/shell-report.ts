/** What the model is told once a command has ended. */
import { extensionOf, nameOf } from '../core/place';
import { MAX_OUTPUT_BYTES, type ShellResult } from '../core/system/shell';
import type { Vault } from '../core/vault';
import type { ShellPlan } from './shell-plan';

const REFUSED =
  /Read-only file system|Permission denied|Operation not permitted|resource busy|No such file|ENOENT|resolve|unreachable|refused|connect|name resolution|privileges/i;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Where the sandbox could hide only a private note's contents, its name is taken out of the output. */
async function withoutPrivateNames(output: string, paths: string[], vault: Vault): Promise<string> {
  const composed = output.normalize('NFC');
  const shown = paths.filter((path) => composed.includes(nameOf(path).normalize('NFC')));
  if (shown.length === 0) return output;
  const openNames = new Set((await vault.files()).map(({ path }) => nameOf(path)));
  const patterns = shown.map((given) => {
    const path = given.normalize('NFC');
    if (extensionOf(path) !== '') return escaped(openNames.has(nameOf(path)) ? path : nameOf(path));
    // A folder's name may be an ordinary word, so it counts only where it stands as a path.
    return `${escaped(path)}/[^\\n'"]*|(?<=^|['"/])${escaped(nameOf(path))}(?=$|['":])`;
  });
  return composed.replace(new RegExp(`(?<!\\w)(${patterns.join('|')})`, 'gm'), '[private]');
}

function ending({ endedBy, exitCode }: ShellResult, seconds: number): string[] {
  if (endedBy === 'stop') return ['Stopped by the user. Its changes up to then remain.'];
  if (endedBy === 'flood') return [`Ended after printing ${MAX_OUTPUT_BYTES / 2 ** 20} MB. Narrow the command.`];
  if (endedBy === 'reserved') return ['Ended for creating a protected place. Its other changes up to then remain.'];
  if (endedBy === 'timeout')
    return [`Ended after ${seconds} s, with all that it started. Raise \`timeout\`, or do less at a time.`];
  return exitCode === 0 ? [] : [`Exit status ${exitCode ?? 'unknown'}.`];
}

export async function report(
  result: ShellResult,
  { survey, confinement }: ShellPlan,
  seconds: number,
  vault: Vault,
): Promise<string> {
  const hides = result.namesShown || survey.findings.usesGit;
  const output = hides ? await withoutPrivateNames(result.output, survey.privatePaths, vault) : result.output;
  const notes = [
    ...ending(result, seconds),
    ...result.setAside.map(
      ({ path, to }) =>
        `${path} is a protected place that was not declared, so what was created there has been moved to ${to}. If it is wanted, name it in \`write_outside\`.`,
    ),
  ];
  if (output.includes('[private]') && output !== result.output)
    notes.push(
      '[private] stands for a private note. It is intact, but hidden from commands, so git may call it deleted.',
    );
  if (confinement && result.exitCode && !survey.findings.established && REFUSED.test(output))
    notes.push(
      'It ran in a sandbox. If it needs the network, or a place outside the ordinary notes, declare that with `network`, ' +
        '`read_outside` or `write_outside`. Private notes cannot be had.',
    );
  if (confinement && result.exitCode && survey.findings.parts.some(({ labels }) => labels.has('elevated')))
    notes.push('The sandbox gives no elevated privileges. Ask the user to run this in a terminal.');
  return [output.replace(/\n$/, '') || '(no output)', ...notes.map((note) => `[${note}]`)].join('\n');
}
