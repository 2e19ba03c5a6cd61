import { Call, type Shell } from './call';
import type { Expander } from './expand';
import type { Scope } from './scope';
import type { Redirection } from './syntax';
import { ANY, type Word } from './text';

/** Declares what a redirection does. `wipes` is set when nothing will be written through it. */
export function redirect(shell: Shell, scope: Scope, expander: Expander, node: Redirection, wipes: boolean): void {
  const call = new Call(shell, 'redirection', [], scope, ANY);
  const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : undefined;
  if (node.descriptor && (descriptor === undefined || descriptor > 9)) call.unknown('uses a computed descriptor');
  if (node.type === 'HereDoc') {
    const { parts, text } = node.body;
    // Bash joins such lines before it looks for the delimiter.
    if (!node.delimiter?.quoted && text.includes('\\\n')) call.unknown('continues a line in a here-document');
    shell.findings.texts.push(parts ? expander.quoted(parts) : text);
    return;
  }
  if (!node.target) return call.unknown('has no target');
  if (node.type === 'HereString') return void shell.findings.texts.push(expander.text(node.target));

  const { operator } = node;
  // Through /dev/stdout, a file that was opened for reading could be opened again for writing.
  const isOutput = descriptor === undefined ? operator.includes('>') : descriptor === 1 || descriptor === 2;
  for (const target of expander.words(node.target)) {
    if (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text)) {
      if (isOutput && !/^[12-]$/.test(target.text)) call.unknown('sends output to another descriptor');
    } else if (operator === '<' || operator === '<&') {
      if (isOutput) call.unknown('opens an output for reading');
      open(call, 'read', target);
    } else {
      // Bash expands this target a second time.
      if (operator === '>&' && /[$`\\'"<>~{*?[\ufdd0-\ufdd5]/.test(target.text)) call.unknown('has a computed target');
      if (operator === '<>') open(call, 'read', target);
      open(call, 'write', target);
      if (!operator.includes('>>') && operator !== '<>') call.replaces(target);
      if (wipes && /^>\|?$/.test(operator) && descriptor !== 2 && target.text !== '/dev/null')
        call.label('destructive');
    }
  }
}

/** Bash itself connects to paths under /dev/tcp and /dev/udp. */
function open(call: Call, mode: 'read' | 'write', target: Word): void {
  const host = /^\/dev\/(?:tcp|udp)\/([^/]*)/.exec(target.text)?.[1];
  if (host !== undefined) return call.contact({ text: `tcp://${host}` });
  const [start = '', computed] = target.text.split(ANY);
  if (computed !== undefined && /^(\/(d|de|dev|dev\/.*)?)?$/.test(start)) call.unknown('has a computed target');
  call.touch(mode, target);
}
