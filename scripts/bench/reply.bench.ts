/** The longest task while a 50,000-character reply streams in, for the shapes that have no settled blocks to skip. */
import { pace, text, toolUse } from '../../tests/support/fake-api';
import { TASK_BUDGET_MS, type Suite } from './benchmark';
import { appears, composer, runTurn, withPane } from './in-pane';
import { longestTask } from './long-tasks';

const LENGTH = 50_000;

function repeat(part: (n: number) => string, opening = ''): string {
  let reply = opening;
  for (let n = 0; reply.length < LENGTH; n++) reply += part(n);
  return reply;
}

const sentence = (n: number): string => `Point ${n} is **settled** in Home.md, 会議で決定 [[Journal.md#L${n}]].`;
const SHAPES: Record<string, string> = {
  'reply-task-prose': repeat((n) => `${sentence(n)} ${sentence(n + 1)}\n\n`),
  'reply-task-list': repeat((n) => `- ${sentence(n)}\n`),
  'reply-task-table': repeat((n) => `| ${n} | ${sentence(n)} |\n`, '| No. | Text |\n|---|---|\n'),
  'reply-task-code': repeat((n) => `const value${n} = compute(${n});\n`, '```js\n'),
  'reply-task-maths': repeat((n) => `So $\\frac{a_{${n}}}{b}$ holds, as ${sentence(n)}\n\n`),
  'reply-task-paragraph': repeat((n) => `${sentence(n)}\n`),
};

export default {
  names: Object.keys(SHAPES),
  async *run(wanted) {
    for (const [name, reply] of Object.entries(SHAPES).filter(([shape]) => wanted(shape))) {
      const ours = await withPane({ 'Home.md': '', 'Journal.md': '' }, async ({ page }, api) => {
        // Evaluating MathJax is one long task of Obsidian's own, once.
        await runTurn(page, api, 'First', [[text('$x$'), toolUse('list', {})]]);
        await appears(page, '[role=math]');
        await composer(page).fill('Go');
        api.reply(pace({ chars: 100, ms: 10 }), text(reply));
        return longestTask(page, async () => {
          await page.keyboard.press('Enter');
          await appears(page, '.csl-turn:nth-child(2) .csl-actions');
        });
      });
      yield { name, ours, baseline: TASK_BUDGET_MS, unit: 'ms' };
    }
  },
} satisfies Suite;
