import { Setting } from 'obsidian';
import { h } from 'preact';
import { mcpText } from '../../i18n/mcp';
import { isSecretName } from '../../mcp/secrets';
import { toolKey, type McpConfig, type McpServer } from '../../mcp/servers';
import { messageOf } from '../../platform/errors';
import { showErrors } from '../base/show-errors';
import { escapeInvisible } from '../base/escape-invisible';
import type { Services } from '../services';
import { mount } from '../context';
import { McpSignIn } from './McpSignIn';
import { statusLine } from './status';

const EXAMPLE = '{"mcpServers": {"name": {"command": "npx", "args": ["-y", "package"]}}}';

const quoted = (word: string): string => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : JSON.stringify(word));

/** All that would run, less the keys, which stand in the JSON just above. */
function whatRuns(config: McpConfig): string {
  if ('url' in config) return [config.url, ...Object.keys(config.headers).map((name) => `${name}: …`)].join('\n');
  const variables = Object.entries(config.env).map(
    ([name, value]) => `${name}=${isSecretName(name) ? '…' : quoted(value)}`,
  );
  const line = [...variables, ...[config.command, ...config.args].map(quoted)].join(' ');
  return config.cwd === undefined ? line : `cd ${quoted(config.cwd)}\n${line}`;
}

async function riskOf(config: McpConfig, { system }: Services): Promise<string> {
  if ('url' in config) return mcpText.remote();
  if (!system.mcp) return mcpText.noPrograms();
  return config.sandbox && (await system.mcp.hasSandbox()) ? mcpText.programHidden() : mcpText.programOpen();
}

async function listMarks(list: HTMLElement, server: McpServer, { mcp, settings }: Services): Promise<void> {
  list.setText(mcpText.starting());
  const tools = await mcp.tools(server).catch((error: unknown) => list.setText(messageOf(error)));
  if (!tools) return;
  list.setText(mcpText.readOnlyHint());
  for (const { name } of tools) {
    const mark = toolKey(server.name, name);
    const label = list.createEl('label');
    const box = label.createEl('input', { type: 'checkbox' });
    label.appendText(escapeInvisible(name));
    box.checked = settings.get().readOnlyTools.includes(mark);
    box.addEventListener('change', () => {
      const others = settings.get().readOnlyTools.filter((other) => other !== mark);
      showErrors(settings.update({ readOnlyTools: box.checked ? [...others, mark] : others }));
    });
  }
}

function addServer(container: HTMLElement, server: McpServer, risk: string, services: Services): void {
  const setting = new Setting(container)
    .setName(mcpText.trust({ name: escapeInvisible(server.name) }))
    .setClass('csl-mcp-server');
  setting.descEl.createEl('code', { text: escapeInvisible(whatRuns(server.config)) });
  setting.descEl.createDiv({ text: risk });

  const account = setting.descEl.createDiv();
  const marks = setting.descEl.createEl('details');
  marks.createEl('summary', { text: mcpText.readOnly() });
  const list = marks.createDiv({ cls: 'csl-mcp-tools' });
  marks.addEventListener('toggle', () => {
    if (marks.open) showErrors(listMarks(list, server, services));
  });
  const showTrusted = (trusted: boolean): void => {
    marks.open = false;
    marks.toggle(trusted);
    if ('url' in server.config) mount(account, services, h(McpSignIn, { server, trusted }));
  };
  showTrusted(server.trusted);

  setting.addToggle((toggle) => {
    toggle.setValue(server.trusted).onChange((trusted) => {
      showErrors(services.mcp.setTrust(server, trusted));
      showTrusted(trusted);
    });
    toggle.toggleEl.setAttr('aria-label', mcpText.trust({ name: server.name }));
  });
}

export function mcp(setting: Setting, services: Services): void {
  const { settings } = services;
  const show = statusLine(setting.setClass('csl-mcp-config'));
  // Inside the row, since the list around it is Obsidian's to arrange.
  const rows = setting.settingEl.createDiv('csl-mcp-servers');
  setting.addTextArea((area) => {
    let newest: string | undefined;
    const draw = async (): Promise<void> => {
      const json = area.getValue();
      // Inserting several lines can fire several events, and drawing again would replace a switch under the pointer.
      if (json === newest) return;
      newest = json;
      const { servers, problems } = await services.mcp.configured(json);
      const risks = await Promise.all(servers.map(({ config }) => riskOf(config, services)));
      if (json !== newest) return;
      show(problems.join('\n'), 'bad');
      rows.empty();
      servers.forEach((server, at) => addServer(rows, server, risks[at] ?? '', services));
    };
    // The rows follow the typing. Redrawn on leaving the field, they would lose the click that left it.
    area
      .setValue(settings.get().mcpConfig)
      .setPlaceholder(EXAMPLE)
      .onChange(() => showErrors(draw()));
    area.inputEl.setAttrs({ 'aria-label': mcpText.heading(), spellcheck: 'false', rows: 4 });
    // Saved only once typing has ended, since a changed entry stops its server.
    area.inputEl.addEventListener('change', () => showErrors(settings.update({ mcpConfig: area.getValue() })));
    showErrors(draw());
  });
}
