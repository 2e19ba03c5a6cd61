/** Runs a planned command, and decides what of its output the model may have. */
import { nameOf, overlap } from '../paths';
import { runWatched } from '../planted/watch-call';
import { HELD_BACK, watchHidden, type ExposedPrivate } from '../privacy/held-back';
import { listByPrivacy } from '../privacy/private-copies';
import { privacyStamp } from '../privacy/stamp';
import { textOutput, type RunContext, type ToolOutput } from '../tools/tool';
import { isLiteral } from './classifier/text';
import { exposureOf, mayTransformNames } from './plan/exposure';
import { privateOutside } from './plan/outside-copies';
import type { ShellPlan } from './plan/plan';
import type { ShellDeps, CommandAnalysis } from './plan/analyze';
import { report } from './report';

/** Only a command with nothing but literal paths is known not to have accessed a path. */
function mayHaveAccessed({ findings, touches }: CommandAnalysis, path: string): boolean {
  if (!findings.established || findings.accesses.some((access) => !isLiteral(access.path))) return true;
  return touches.some(
    ({ place }) => overlap(place.path, path) || (place.zone === 'outside' && place.kind === 'folder'),
  );
}

/** The sandbox does not hide a dot-folder that comes later, such as the first `.trash` or `.stversions`. */
async function privateInNewDotNames(deps: ShellDeps, { dotNamesAndLinks }: CommandAnalysis): Promise<string[]> {
  const before = new Set(dotNamesAndLinks);
  const created = (await deps.system.files.dotNamesAndLinks()).filter((path) => !before.has(path));
  return (
    await listByPrivacy(
      deps,
      created.filter((path) => nameOf(path).startsWith('.')),
    )
  ).private;
}

export async function runPlan(
  deps: ShellDeps,
  plan: ShellPlan,
  { command, seconds }: { command: string; seconds: number },
  running: RunContext,
  signal: AbortSignal,
): Promise<{ output: ToolOutput; seen: ExposedPrivate }> {
  const { system, vault } = deps;
  const { analysis, effects } = plan;
  // Without a sandbox, its card has said that it may read private notes.
  const isAccepted = !plan.confinement && effects.some((effect) => effect.kind === 'command' && effect.mayReadPrivate);
  const copies = isAccepted ? [] : await privateOutside(deps, analysis, signal);
  if (copies.length > 0 && !plan.confinement)
    throw new Error('Nothing was run. A folder that it reads holds private notes. Name the files that you need.');
  const confinement = plan.confinement && {
    ...plan.confinement,
    rules: [...plan.confinement.rules, ...copies.map((path) => ({ path, access: 'secret' as const }))],
  };
  const unhidden = await watchHidden(deps, analysis.privatePaths);
  const request = { command, timeoutMs: seconds * 1000, confinement };
  const { result, note } = await runWatched(deps, plan.watch, () =>
    system.shell.run(request, (text) => running.progress(text), signal),
  );

  const privatePaths = await vault.privatePaths();
  const after = await exposureOf(deps, { ...analysis, privatePaths });
  const nowPrivate = [...after.privatePaths, ...(await privateInNewDotNames(deps, analysis))];
  const exposed = isAccepted ? [] : (await unhidden(nowPrivate)).filter((path) => mayHaveAccessed(analysis, path));
  const isHeld = exposed.length > 0;
  const exposure = { ...after, names: [...plan.exposure.names, ...after.names, ...copies] };
  const text = await report(isHeld ? { ...result, output: HELD_BACK } : result, { ...plan, exposure }, seconds, vault);
  const web = effects.flatMap((effect) => (effect.kind === 'fetch' ? [effect.host ?? 'command'] : []));
  const output = textOutput(text + note, {
    exitCode: result.exitCode,
    privacy: await privacyStamp(privatePaths),
    ...((result.exitCode !== 0 || isHeld) && { failed: true }),
    ...(web.length > 0 && { web: [...new Set(web)] }),
  });
  const names = result.namesShown && mayTransformNames(analysis) ? after.privatePaths : exposed;
  return { output, seen: { texts: exposed, names } };
}
