import * as z from 'zod/mini';
import type { Effect } from '../permissions/effects';
import { inspectChanges } from '../planted/watch-call';
import type { ExposedPrivate } from '../privacy/held-back';
import { defineTool, described } from '../tools/define';
import type { Tool } from '../tools/tool';
import type { ShellDeps } from './plan/analyze';
import type { ShellStatus } from './shell';

const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 1800;
/** Safely below the OS limit for one argument. */
const MAX_COMMAND_BYTES = { bash: 100_000, powershell: 10_000 };

const input = z.object({
  command: described(z.string().check(z.minLength(1)), 'The command. It starts in the root of the vault.'),
  timeout: z.optional(
    described(
      z.number().check(z.gte(1), z.lte(MAX_SECONDS)),
      `Seconds until it is ended. ${DEFAULT_SECONDS} by default.`,
    ),
  ),
  network: z.optional(described(z.boolean(), 'Set when a script needs the network. Not needed for curl, wget or git.')),
  read_outside: z.optional(
    described(z.array(z.string()), 'Files or folders that a script must read outside the vault, or in a dot-folder.'),
  ),
  write_outside: z.optional(
    described(z.array(z.string()), 'Folders that a script must write outside the vault, or protected places in it.'),
  ),
});

function description(dialect: ShellStatus['dialect']): string {
  return [
    `Runs a ${dialect === 'bash' ? 'bash' : 'Windows PowerShell'} command on the user's computer and returns its output and exit status.`,
    'Prefer the other tools to search, read, edit and move notes: they need fewer approvals, and move keeps links working.',
    'Read web pages with fetch, not curl or wget: only fetch checks where a redirect leads.',
    'Use this for counting, converting, git and scripts. Plain commands with literal paths are approved most easily.',
    'Each call is a new shell with no input, and nothing that it starts outlives it. Long output loses its middle.',
    ...(dialect === 'bash'
      ? [
          'Where there is a sandbox, it gets only what its text names or the other inputs declare.',
          'Private notes are hidden or unreadable, so let a script skip files that it cannot open. Dot-folders look empty unless named.',
          'A script can write ordinary notes and $TMPDIR, which is discarded afterwards. It cannot use sudo or reach other applications.',
        ]
      : []),
  ].join(' ');
}

/** The effects that the approval depends on. It ignores which ordinary notes a glob matches. */
const approvalKey = (effects: Effect[]): string =>
  JSON.stringify(
    effects.flatMap((effect): unknown[] => {
      if (!('place' in effect)) return [effect];
      return effect.place.zone === 'notes' ? [] : [[effect.kind, effect.place.path, effect.place.zone]];
    }),
  );

export const shellTool = (deps: ShellDeps, dialect: ShellStatus['dialect']): Tool =>
  defineTool({
    name: 'shell',
    description: description(dialect),
    input,
    async prepare(call, context) {
      const { command, timeout = DEFAULT_SECONDS } = call;
      const limit = MAX_COMMAND_BYTES[dialect];
      if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
      if (new TextEncoder().encode(command).length > limit)
        throw new Error(`A command can be at most ${limit} bytes long. Put long text in a file with write.`);
      const { planCommand } = await import('./plan/plan');
      const planned = await planCommand(deps, call, context);
      let seen: ExposedPrivate = { texts: [], names: [] };
      return {
        summary: command,
        effects: planned.effects,
        ...(planned.targets && { scan: planned.targets }),
        inspect: (changes) => inspectChanges(deps, changes, planned.effects, seen),
        async run(running) {
          // While a card waits, a note can become private, or a symlink.
          const plan = running.approved ? await planCommand(deps, call, context) : planned;
          if (approvalKey(plan.effects) !== approvalKey(planned.effects))
            throw new Error(
              'The files that this command concerns changed while it was waiting, so it was not run. Try again.',
            );
          const { runPlan } = await import('./run');
          const ran = await runPlan(deps, plan, { command, seconds: timeout }, running, context.signal);
          seen = ran.seen;
          return ran.output;
        },
      };
    },
  });
