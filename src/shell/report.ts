/** What the model is told once a command has ended. */
import { PRIVATE_NAME, PrivateNames } from '../privacy/private-names';
import type { Vault } from '../vault/vault';
import { mayTransformNames } from './plan/exposure';
import type { ShellPlan } from './plan/plan';
import { MAX_OUTPUT_BYTES, type ShellResult } from './shell';

const REFUSED =
  /Read-only file system|Permission denied|Operation not permitted|resource busy|No such file|ENOENT|resolve|unreachable|refused|connect|name resolution|privileges/i;

/** The sandbox of macOS can only refuse a hidden place, and these programs take any refusal for an error. */
const PASSED_OVER = /^(find|grep|du): .*: Operation not permitted$/m;

function ending({ endedBy, exitCode }: ShellResult, seconds: number): string[] {
  if (endedBy === 'stop') return ['Stopped by the user. Its changes up to then remain.'];
  if (endedBy === 'flood') return [`Ended after printing ${MAX_OUTPUT_BYTES / 2 ** 20} MB. Narrow the command.`];
  if (endedBy === 'timeout')
    return [`Ended after ${seconds} s, with all that it started. Raise \`timeout\`, or do less at a time.`];
  return exitCode === 0 ? [] : [`Exit status ${exitCode ?? 'unknown'}.`];
}

export async function report(
  result: ShellResult,
  { analysis, confinement, locked, exposure }: ShellPlan,
  seconds: number,
  vault: Vault,
): Promise<string> {
  // Where only a private note's contents could be hidden, its name is taken out of the output.
  const hides = result.namesShown || analysis.findings.usesGit || exposure.readsHidden;
  const titles = exposure.readsHidden ? 'all' : mayTransformNames(analysis) ? 'outside-folders' : 'none';
  const output = hides ? (await PrivateNames.of(vault, exposure.names)).hide(result.output, titles) : result.output;
  const notes = ending(result, seconds);
  if (output !== result.output)
    notes.push(
      `${PRIVATE_NAME} stands for a private note. It is hidden from commands, so git may call it deleted when it is intact.`,
    );
  if (analysis.status.sandbox === 'sandbox-exec' && PASSED_OVER.test(output))
    notes.push(
      'Dot-folders and private notes are hidden from commands. find, grep and du report each as not permitted, go on ' +
        'through all the rest, and end with an error status, so put `;` and not `&&` after them.',
    );
  if (confinement && result.exitCode && !analysis.findings.established && REFUSED.test(output))
    notes.push(
      'It ran in a sandbox. If it needs the network, or a place outside the ordinary notes, declare that with `network`, ' +
        '`read_outside` or `write_outside`. Private notes cannot be had.',
    );
  if (locked.length > 0 && REFUSED.test(output))
    notes.push('Large attachments and node_modules were read-only. To change or move one, name it in `write_outside`.');
  if (confinement && result.exitCode && analysis.findings.parts.some(({ labels }) => labels.has('elevated')))
    notes.push('The sandbox gives no elevated privileges. Ask the user to run this in a terminal.');
  return [output.replace(/\n$/, '') || '(no output)', ...notes.map((note) => `[${note}]`)].join('\n');
}
