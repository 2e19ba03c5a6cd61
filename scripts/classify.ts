/** Reads `{"command"}` lines and prints what the classifier makes of each. It runs nothing and looks at no disk. */
import { posix } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { classify, labelsOf } from '../src/shell/classifier/classify';
import { outsideOf } from './classify-outside';

function commandIn(line: string): string | undefined {
  try {
    const { command } = JSON.parse(line) as { command?: unknown };
    return typeof command === 'string' ? command : undefined;
  } catch {
    return undefined;
  }
}

async function main(): Promise<void> {
  const { workspace, home } = parseArgs({
    options: { workspace: { type: 'string' }, home: { type: 'string' } },
  }).values;
  if (!workspace || !home) throw new Error('Usage: npm run -s classify -- --workspace DIR --home DIR < commands.jsonl');
  const surroundings = { workspace: posix.resolve(workspace), home: posix.resolve(home) };
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === '') continue;
    const command = commandIn(line.trim());
    if (command === undefined) {
      console.error(`Line ${number} is not of the form {"command": "…"}.`);
      process.exitCode = 1;
      continue;
    }
    const findings = classify(command, 'bash', surroundings);
    console.log(JSON.stringify({ command, label: labelsOf(findings)[0], outside: outsideOf(findings, surroundings) }));
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
