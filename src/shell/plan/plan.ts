/** From a call of the shell tool to its effects and its sandbox. Loaded on first use, with the parser. */
import { addedContent } from '../../files/plan-write';
import { extensionOf } from '../../paths';
import type { Effect } from '../../permissions/effects';
import type { WatchScope } from '../../planted/planted';
import type { CallContext } from '../../tools/tool';
import type { ChangeTargets } from '../../undo/checkpoints';
import { classify } from '../classifier/classify';
import type { Findings } from '../classifier/findings';
import { BELOW, isLiteral, joinPath, withUnknownAs } from '../classifier/text';
import type { Confinement, ShellStatus } from '../shell';
import { targetsOf } from './claims';
import { assertWholeCopies, confinementOf } from './confinement';
import { effectsOf, isUnknown } from './effects';
import { exposureOf, mayTransformNames, type Exposure } from './exposure';
import { lossesOf } from './losses';
import { assertNoLookAlikes } from './spelling';
import { analyzeCommand, type ShellDeps, type CommandAnalysis } from './analyze';
import { unsavedFor } from './unsaved';
import { assertGitAccepted, watchScope } from './watch';

export interface ShellInput {
  command: string;
  network?: boolean;
  read_outside?: string[];
  write_outside?: string[];
}

export interface ShellPlan {
  effects: Effect[];
  confinement: Confinement | null;
  /** What the sandbox makes read-only because no checkpoint holds it. */
  locked: string[];
  /** For the checkpoint. Null when nothing can change. */
  targets: ChangeTargets | null;
  /** Null when it can plant nothing. */
  watch: WatchScope | null;
  analysis: CommandAnalysis;
  exposure: Exposure;
}

/** Adds what the call says that a script needs. Returns the places declared for writing. */
async function addDeclaredNeeds(
  { vault }: ShellDeps,
  status: ShellStatus,
  input: ShellInput,
  findings: Findings,
): Promise<string[]> {
  const absolute = (path: string): string => {
    if (!isLiteral(path)) throw new Error(`${path} is not a valid path.`);
    const expanded = path.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => status.home);
    return /^[a-z]:\//i.test(expanded) ? expanded : joinPath(status.vaultRoot, expanded);
  };
  if (input.network) {
    findings.part('network').labels.add('network');
    findings.contacts.push({ url: null, host: null, sends: true });
  }
  for (const path of input.read_outside ?? [])
    findings.accesses.push({ mode: 'read', path: absolute(path), reach: 'tree' });
  const written = (input.write_outside ?? []).map(absolute).map(async (path) => {
    const place = await vault.locate(path);
    const isFile = place.kind === 'file' || (place.kind === 'absent' && extensionOf(path) !== '');
    findings.accesses.push({ mode: 'write', path: isFile ? path : joinPath(path, BELOW), reach: 'itself' });
    return isFile && place.kind === 'absent' ? [] : [place.path];
  });
  return (await Promise.all(written)).flat();
}

/** Checks whether literal text in the command would run code or load an address once it is in a note. */
async function activeText({ vault }: ShellDeps, found: CommandAnalysis): Promise<Effect[]> {
  const notes = found.touches.filter(({ mode, place }) => mode === 'write' && place.zone !== 'outside');
  const place = notes[0]?.place ?? (isUnknown(found) ? await vault.locate('.') : undefined);
  if (!place) return [];
  const texts = [...new Set(found.findings.texts)]
    .filter((text) => /[<`~[]|:\/\//.test(text))
    .map((text) =>
      withUnknownAs(text, 'x')
        .replace(/\\n/g, '\n')
        .replace(/\\(?=[^\w\s])/g, ''),
    );
  const paths = new Set([
    'note.md',
    ...notes.map((note) => note.place.path).filter((path) => /\.(canvas|svg|base)$/i.test(path)),
  ]);
  for (const path of paths)
    // Each alone, since an open code fence in one would hide the next; and all together, since they may add up.
    for (const text of [...texts, texts.join('')]) {
      const adds = await addedContent(vault, null, { path, text });
      if (adds) return [{ kind: 'write', place, adds }];
    }
  return [];
}

/** Files that neither Obsidian nor a note's script loads as anything but data. */
const INERT = /\.(txt|csv|tsv|json|log|pdf|docx|epub|zip|tar|gz|tgz|png|jpe?g|gif|webp)$/i;
const WRITES_NO_TEXT = ['mkdir', 'touch', 'rm', 'rmdir'];

/** A web page could make the agent compute, copy or download text, which `activeText` cannot check. */
async function uncheckedText({ vault }: ShellDeps, found: CommandAnalysis, context: CallContext): Promise<Effect[]> {
  if (context.webSources.length === 0) return [];
  const writesText = found.findings.parts.some(
    ({ name, labels }) => !WRITES_NO_TEXT.includes(name) && [...labels].some((label) => label.startsWith('writes-')),
  );
  // A protected place asks in any case.
  const note = found.touches.find(
    ({ mode, place }) =>
      mode === 'write' &&
      ['notes', 'learnings'].includes(place.zone) &&
      (place.kind === 'folder' || !INERT.test(place.path)),
  );
  const place = isUnknown(found) ? await vault.locate('.') : writesText && note?.place;
  return place ? [{ kind: 'write', place, adds: 'unchecked-text' }] : [];
}

export async function planCommand(deps: ShellDeps, input: ShellInput, context: CallContext): Promise<ShellPlan> {
  const status = await deps.system.shell.status();
  const findings = classify(input.command, status.dialect, { workspace: status.vaultRoot, home: status.home });
  const declared = await addDeclaredNeeds(deps, status, input, findings);
  if (findings.usesGit) await assertGitAccepted(deps);
  const analyzed = await analyzeCommand(deps, status, findings);
  const [exposure, losses] = await Promise.all([exposureOf(deps, analyzed), lossesOf(deps, analyzed)]);
  const found = { ...analyzed, privatePaths: exposure.privatePaths };
  const targets = await targetsOf(found);
  const { locked, atRisk } = await unsavedFor(deps, found, targets.named);
  const confinement = status.sandbox ? await confinementOf(found, declared, locked) : null;
  const outside = (confinement?.rules ?? []).filter(({ path, access }) => access === 'write' && path.startsWith('/'));
  const active = await activeText(deps, found);
  // A private folder shows only its own name.
  const seesPrivateNames = confinement !== null && mayTransformNames(found) && found.privatePaths.some(extensionOf);
  const effects = [
    ...effectsOf(
      input.command,
      found,
      { granted: outside.map(({ path }) => path), leaks: exposure.leaks, unsaved: atRisk, seesPrivateNames, ...losses },
      context,
    ),
    ...(active.length > 0 ? active : await uncheckedText(deps, found, context)),
  ];
  await assertNoLookAlikes(deps.system.shell, found);
  if (confinement) assertWholeCopies(found);

  const canChange = !confinement || confinement.rules.some(({ access }) => access === 'write');
  return {
    effects,
    confinement,
    locked,
    targets: canChange ? targets : null,
    watch: watchScope(found, confinement),
    analysis: found,
    exposure,
  };
}
