import type { Resolved } from '../scenario/index.js';
import { ENGINE } from '../version.js';

/** Everything that a run's files are made from. Shards store it for their merge. */
export interface Job extends Resolved {
  title: string;
  engine: number;
}

export const jobOf = (resolved: Resolved, title = 'bestarm'): Job => ({ ...resolved, title, engine: ENGINE });
