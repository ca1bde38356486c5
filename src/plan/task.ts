import type { Attempt } from './evaluate.js';
import type { Piece } from './piece.js';

/** What the coordinator sends a worker: one piece of each of some rows. Only whole rows go several at a time. */
export interface Task {
  /** The Experiment as JSON. It is shared, and `job` says whether a worker has read it yet. */
  experiment: SharedArrayBuffer;
  job: number;
  rows: number[];
  piece: Piece;
}

/** An attempt for each row, or for the first few if time ran out. Errors lose their class between threads. */
export type Reply = { attempts: Attempt[]; milliseconds: number } | { failure: string };
