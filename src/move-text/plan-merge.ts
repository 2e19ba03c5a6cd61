import { planWrite } from '../files/plan-write';
import { splitNote } from '../markdown/front-matter';
import { underOneHeading, withOwnNames, withPropertiesOf } from '../markdown/moved-text';
import { headingsIn, withAppended } from '../markdown/sections';
import { asObsidianSpells, titleOf } from '../paths';
import { withoutBom } from '../text/bom';
import type { Prepared } from '../tools/tool';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { readNote } from './notes';
import { Relinker, withRelinks, type OwnPart } from './relink';

export async function planMerge(
  vault: Vault,
  [source, target]: [Place, Place],
  signal: AbortSignal,
): Promise<Prepared> {
  const [before, host] = [await readNote(vault, source), await readNote(vault, target)];
  const [from, to] = [asObsidianSpells(source.path), asObsidianSpells(target.path)];
  const whole = withoutBom(before.text);
  const section = underOneHeading(whole, titleOf(from));
  const { text, renamed } = withOwnNames(section ?? whole, host.text, titleOf(from));
  const move = { from, to, text: before.text, renamed, heading: section ? headingsIn(text)[0]?.text : undefined };
  const relinker = new Relinker(vault, move);
  const moved = relinker.rewrite(text, from, to);
  const { text: withProperties, left } = withPropertiesOf(relinker.rewrite(host.text, to), moved);
  const merged = [splitNote(moved).body, left.trim() && `\`\`\`yaml\n${left.trimEnd()}\n\`\`\``]
    .filter((part) => part.trim())
    .reduce((note, part) => withAppended(note, part), withProperties);

  const { effect, edit } = await planWrite(vault, target, host, merged);
  const own: OwnPart = {
    summary: `${source.path} → ${target.path}`,
    effects: [effect, { kind: 'delete', place: source }],
    edits: [...(merged === host.text ? [] : [edit]), { kind: 'delete', path: source.path, before: before.bytes }],
    result: [
      `Added ${source.path} to the end of ${target.path}${move.heading ? ` under "${move.heading}"` : ''}, and moved it to the trash.`,
      renamed.size > 0 && `Headings that both had now end in "(${titleOf(from)})".`,
      left.trim() && 'Its properties that disagreed are in a yaml block at the end. Settle them, or tell the user.',
    ]
      .filter(Boolean)
      .join(' '),
  };
  return withRelinks(vault, move, own, signal);
}
