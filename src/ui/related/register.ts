import type { Plugin } from 'obsidian';
import { related } from '../../i18n/related';
import { registerSideView } from '../base/views';
import type { LazyServices } from '../services';

export const registerRelatedNotes = (plugin: Plugin, services: LazyServices): void =>
  registerSideView(plugin, services, {
    type: 'consilience-related',
    icon: 'network',
    title: related.title,
    command: { id: 'show-related-notes', name: related.show() },
    load: async () => (await import('./RelatedNotes')).RelatedNotes,
  });
