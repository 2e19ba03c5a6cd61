import { Listeners } from '../../platform/listeners';

/** Tells the renderer that the plugin is being switched off, without loading it where no graph was ever drawn. */
export const unloading = new Listeners();
