import type { App, Plugin } from 'obsidian';
import { diffText } from '../../i18n/undo';
import { nameOf } from '../../paths';
import { isRecord } from '../../platform/is-record';
import { registerLazyView } from '../base/views';
import type { LazyServices } from '../services';
import type { DiffSource } from './diff-source';

const DIFF_VIEW = 'consilience-diff';

export const openFullDiff = (app: App, source: DiffSource): Promise<void> =>
  app.workspace.getLeaf('tab').setViewState({ type: DIFF_VIEW, state: source, active: true });

/** A whole file before and after a change. */
export const registerDiffView = (plugin: Plugin, services: LazyServices): void =>
  registerLazyView<DiffSource>(plugin, services, {
    type: DIFF_VIEW,
    icon: 'file-diff',
    title: (source) => diffText.tab({ name: nameOf(source?.path ?? '') }),
    isState: (state): state is DiffSource => isRecord(state) && typeof state.path === 'string',
    load: async () => (await import('./FullDiff')).FullDiff,
  });
