import './platform/polyfills';
import { getLanguage, Plugin } from 'obsidian';
import { setLanguage } from './i18n/messages';
import { registerGraph } from './ui/graph/register';
import { registerInlineEdit } from './ui/inline-edit/register';
import { registerPane } from './ui/register';
import { registerLearnings } from './ui/learnings/register';
import { registerRelatedNotes } from './ui/related/register';
import { SettingsTab } from './ui/settings/tab';
import type { RunningServices } from './plugin/services';

/** Loading is registrations only. Everything else is evaluated and started once the layout is ready. */
export default class Consilience extends Plugin {
  private running: Promise<RunningServices> | null = null;

  override onload(): void {
    setLanguage(getLanguage());
    const services = (): Promise<RunningServices> => this.services();
    registerPane(this, services);
    registerInlineEdit(this, services);
    registerGraph(this, services);
    registerRelatedNotes(this, services);
    registerLearnings(this, services);
    this.addSettingTab(new SettingsTab(this, services));
    this.running = this.start();
  }

  override onunload(): void {
    void this.running?.then((running) => running.dispose());
    this.running = null;
  }

  override async onExternalSettingsChange(): Promise<void> {
    await (await this.services()).settings.load();
  }

  services(): Promise<RunningServices> {
    return this.running ?? Promise.reject(new Error('Consilience is switched off.'));
  }

  private async start(): Promise<RunningServices> {
    await new Promise<void>((resolve) => this.app.workspace.onLayoutReady(resolve));
    const [{ startServices }, { startChangeMarks }] = await Promise.all([
      import('./plugin/services'),
      import('./ui/change-marks/start'),
    ]);
    const services = await startServices(this);
    // The plugin may have been switched off meanwhile, and what is registered then would stay.
    if (this.running) startChangeMarks(this, services);
    return services;
  }
}
