import type { App } from 'obsidian';
import { zoneKey } from '../../paths';
import { openEditors } from '../../vault/obsidian/editors';
import { isSealed, type Place } from '../../vault/place';
import { hasPrivateMark } from '../private-mark';

/**
 * `private: true` counts from the moment it is typed. The editors are read and not saved, since a save could overwrite
 * what another program has just written.
 */
export async function withUnsavedMarks(app: App, places: Place[]): Promise<Place[]> {
  const marked = new Set<string>();
  for (const view of openEditors(app))
    if (view.file?.extension === 'md' && (await hasPrivateMark(view.getViewData())))
      marked.add(zoneKey(view.file.path));
  if (marked.size === 0) return places;
  return places.map((place) =>
    !isSealed(place) && marked.has(zoneKey(place.path)) ? { ...place, zone: 'private' } : place,
  );
}
