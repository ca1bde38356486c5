import type { Method } from '../experiment/experiment.js';
import type { Random } from '../random/generator.js';
import type { Tally } from '../stats/tally.js';

/** Simulates one algorithm on one instance. */
export interface Kernel {
  readonly method: Method;
  /** ln of the most that one replicate's weighted loss can be. Tallies are in this unit. */
  readonly logRange: number;
  /** Roughly the nanoseconds that one replicate takes. */
  readonly work: number;
  /** Plays `count` replicates, at most BATCH. The tally depends on the stream and the count alone. */
  run(random: Random, count: number): Tally;
}
