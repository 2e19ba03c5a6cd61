import * as z from 'zod/mini';
import { headingOf } from '../markdown/blocks';
import { defineTool, described } from '../tools/define';
import { textOutput, type Tool } from '../tools/tool';

const MAX_ITEMS = 50;

const proposePlan = defineTool({
  name: 'propose_plan',
  description:
    'In Plan mode, puts your plan to the user once you have explored enough to be specific. If they approve, Plan ' +
    'mode ends and you carry the plan out in this same turn; if not, you get their feedback. Do not also write the ' +
    'plan in your reply. A question that only needs an answer needs no plan.',
  input: z.object({
    plan: described(
      z.string().check(z.trim(), z.minLength(1)),
      "Markdown, in the user's language: the steps, the files that each one changes, and anything they should decide.",
    ),
  }),
  prepare: ({ plan }) => ({
    summary: headingOf(plan)?.text ?? plan.split('\n', 1)[0] ?? '',
    effects: [{ kind: 'plan', plan }],
    run: async () => textOutput('The user approved the plan, and Plan mode has ended. Carry it out now.'),
  }),
});

const item = z.object({
  text: described(z.string().check(z.trim(), z.minLength(1)), "A short step, in the user's language."),
  status: z.enum(['pending', 'in_progress', 'done']),
});

const updateChecklist = defineTool({
  name: 'update_checklist',
  description:
    'Shows the user a live checklist of your work. Send the whole list each time, with one item in_progress, and ' +
    'update it as each step ends. Make this call in the same reply as the work, not in a reply of its own.',
  input: z.object({ items: z.array(item).check(z.minLength(1), z.maxLength(MAX_ITEMS)) }),
  prepare({ items }) {
    const summary = `${items.filter(({ status }) => status === 'done').length}/${items.length}`;
    return {
      summary,
      effects: [],
      run: async () => textOutput(`Checklist shown: ${summary} done.`, { checklist: items }),
    };
  },
});

export const planTools: Tool[] = [proposePlan, updateChecklist];
