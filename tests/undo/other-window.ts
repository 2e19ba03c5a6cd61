/** A window in a process of its own: `ROOT WORK STEP CHANGES`. */
import { strikeAt } from './faults';
import { command, toolCall, tryUndo } from './scenarios';
import { openWindow } from './workbench';

const [root, work, step, changes] = process.argv.slice(2);
const window = openWindow(root);

async function appendLines() {
  const all = [];
  for (let line = 0; line < 25; line++) {
    const act = async () => {
      const text = window.text('a.md');
      await new Promise((resolve) => setTimeout(resolve, 1));
      window.put('a.md', `${text}${step} ${line}\n`);
    };
    const scope =
      line % 5 ? { kind: 'files' as const, paths: ['a.md'], moves: [] } : { kind: 'scan' as const, named: [] };
    all.push(...(await window.checkpoints.record(step, scope, act, new AbortController().signal)).changes);
    if (line % 8 === 0)
      await window.write(`${step}.md`, `${line}`, 'short').then(() => window.checkpoints.forget('short'));
  }
  process.stdout.write(JSON.stringify(all));
}

if (work !== 'append') strikeAt(Number(step), 'kill');
void {
  tool: () => toolCall(window),
  command: () => command(window),
  undo: () => tryUndo(window, JSON.parse(changes)),
  forget: () => window.checkpoints.forget('other'),
  append: appendLines,
}[work]();
