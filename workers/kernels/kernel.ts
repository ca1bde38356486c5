import type { Method } from '../../src/experiment/experiment.js';
import type { Block } from '../../src/metrics/metric.js';
import { BATCH, type Random } from '../../src/random/generator.js';

/** Simulates equal allocation on one instance. */
export interface Kernel {
  readonly method: Method;
  /** ln of the most that one replicate's weighted loss and error can be. */
  readonly logRange: number;
  readonly logErrorRange: number;
  /** Roughly the nanoseconds that one replicate takes. */
  readonly work: number;
  /** Plays `count` replicates, at most BATCH. They depend on the stream and the count alone. */
  run(random: Random, count: number): Block;
}

/** The columns that a kernel fills. They are valid until the next block. */
export const losses = new Float64Array(BATCH);
export const errors = new Float64Array(BATCH);

export const noLosses = (count: number, work: number): Block => ({
  count,
  losses: losses.fill(0, 0, count),
  errors: errors.fill(0, 0, count),
  work: count * work,
});

/** Is told each call of `pull`, by the true arm. */
export type Trace = (arm: number, pulls: number, reward: number) => void;
