import type { CallView } from '../../chat/view';
import { modeText } from '../../i18n/composer';
import { threadText } from '../../i18n/thread';
import { toolName, toolRan, toolRunning } from '../../i18n/tool-labels';
import type { AllowedBy } from '../../permissions/approval';
import type { ToolName } from '../../tools/tool';
import { escapeInvisible } from '../base/escape-invisible';
import type { ChipStatus } from './Chip';

const ICONS: Record<ToolName, string> = {
  search: 'search',
  graph: 'waypoints',
  read: 'file-text',
  list: 'list',
  grep: 'text-search',
  query: 'table',
  complete_task: 'square-check',
  shell: 'terminal',
  fetch: 'globe',
  write: 'file-plus',
  edit: 'pencil',
  move: 'folder-input',
  delete: 'trash-2',
  set_properties: 'table-properties',
  append: 'list-plus',
  create: 'file-plus',
  extract: 'scissors',
  merge: 'merge',
  clip: 'paperclip',
  open: 'app-window',
  palette: 'command',
  learn: 'graduation-cap',
  propose_plan: 'list-checks',
  update_checklist: 'list-checks',
  history: 'history',
  research: 'telescope',
  skill: 'book-open',
  computer: 'monitor',
};

const isKnown = (name: string): name is ToolName => Object.hasOwn(ICONS, name);

/** The past tense is kept for what really ran. */
export function describeCall({ name, label, toolset, state, outcome }: CallView): { icon: string; label: string } {
  const tool = toolset ?? name;
  if (!isKnown(tool)) return { icon: 'plug', label: escapeInvisible(label ?? name.replace(/^mcp__(.+?)__/, '$1: ')) };
  const labels: Record<ToolName, () => string> =
    state === 'running' ? toolRunning : outcome?.kind === 'ran' ? toolRan : toolName;
  return { icon: ICONS[tool], label: labels[tool]() };
}

/** Nothing while it runs or once it has run. */
export function statusOf({ state, outcome }: CallView): ChipStatus | undefined {
  if (state === 'queued') return { text: threadText.queued() };
  if (state === 'asking') return { text: threadText.asking(), tone: 'accent' };
  if (!outcome || outcome.kind === 'ran') return undefined;
  return { text: threadText[outcome.kind](), tone: outcome.kind === 'stopped' ? undefined : 'error' };
}

export function describeAllowedBy(allowed: AllowedBy): string {
  switch (allowed.by) {
    case 'mode':
      return threadText.byMode({ mode: modeText[allowed.mode]() });
    case 'user':
      return threadText.byUser();
    case 'turn-grant':
      return threadText.byTurn();
    case 'rule':
      return threadText.byRule(allowed);
  }
}
