import type { Plugin } from 'obsidian';
import { reviewText } from '../../i18n/editor-review';
import { isRecord } from '../../platform/is-record';
import { registerLazyView } from '../base/views';
import type { LazyServices } from '../services';
import { REVIEW_VIEW, type ReviewSource } from './open-review';

/** The files of a waiting card, as text that can be edited. */
export const registerReviewView = (plugin: Plugin, services: LazyServices): void =>
  registerLazyView<ReviewSource>(plugin, services, {
    type: REVIEW_VIEW,
    icon: 'file-pen-line',
    class: 'csl-review-view',
    title: (source) => reviewText.tab({ name: source?.name ?? '' }),
    isState: (state): state is ReviewSource =>
      isRecord(state) && ['chatId', 'questionId', 'name'].every((key) => typeof state[key] === 'string'),
    keys: [
      [['Mod'], 'Enter'],
      [['Mod', 'Shift'], 'Backspace'],
      [['Alt'], 'ArrowUp'],
      [['Alt'], 'ArrowDown'],
    ],
    load: async () => (await import('./ReviewTab')).ReviewTab,
  });
