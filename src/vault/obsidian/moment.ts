import type Moment from 'moment';
import { moment as provided } from 'obsidian';

/** Obsidian's copy of Moment. Its declaration hides that it can be called. */
export const moment = provided as unknown as typeof Moment;
