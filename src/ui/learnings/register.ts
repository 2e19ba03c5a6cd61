import type { Plugin } from 'obsidian';
import { learningText } from '../../i18n/learnings';
import { registerSideView } from '../base/views';
import type { LazyServices } from '../services';

export const registerLearnings = (plugin: Plugin, services: LazyServices): void =>
  registerSideView(plugin, services, {
    type: 'consilience-learnings',
    icon: 'graduation-cap',
    title: learningText.title,
    command: { id: 'show-learnings', name: learningText.show() },
    load: async () => (await import('./Learnings')).Learnings,
  });
