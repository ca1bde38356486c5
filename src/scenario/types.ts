import type { Method } from '../experiment/experiment.js';

export type OneOrMany<T> = T | readonly T[];

/** `count` values from `from` to `to`, both included. */
export interface Range {
  from: number;
  to: number;
  count: number;
  /** Equal steps (the default) or equal ratios. */
  scale?: 'linear' | 'log';
}

/** A number, a list or a range. Each value gets its own rows. */
export type Sweep = OneOrMany<number> | Range;

/** A CSV file, and which of its columns to read. */
export interface DataFile {
  /** Relative to the scenario file. */
  path: string;
  /** Each arm's mean. A list makes one instance per column. */
  mean?: OneOrMany<string>;
  /** Each arm's mean is the sum of these columns over `trials`. */
  successes?: OneOrMany<string>;
  trials?: string;
  /** For `categorical`: each column of counts, with the reward that it counts. */
  counts?: Readonly<Record<string, number>>;
  /** For `categorical`, with `reward`: a row per observation, to be resampled. */
  arm?: string;
  reward?: string;
  /** Makes one instance per value of this column. */
  group?: string;
  /** The decimal mark, for a file that does not show whether 1,234 is above a thousand. */
  decimal?: '.' | ',';
  /** Takes every row as data, even one called Total, and labels such as Aa and AA as two. */
  verbatim?: boolean;
  minimize?: boolean;
}

/** An entry of `instances`. It takes its arms from one of `means`, `random`, `one_best`, `file` and `probabilities`. */
export interface InstanceEntry {
  /** What the `instance` column shows. Default: the family's name. */
  name?: string;
  /** Default: `bernoulli`. `bestarm list` shows the others. */
  family?: string;
  means?: readonly (number | { mean: number; times: number })[] | Range;
  /** Many instances, each mean uniform on [low, high], by default [0, 1]. */
  random?: { instances: number; arms: number; low?: number; high?: number };
  /** One best arm and the rest equal, with rows for each number of arms and each gap. */
  one_best?: { arms: Sweep; gap: Sweep | 'worst'; best?: number };
  file?: DataFile;
  /** For `categorical`: the possible rewards. */
  values?: readonly number[];
  /** For `categorical`: a list per arm, with the probability of each of `values`. */
  probabilities?: readonly (readonly number[])[];
  /** Lower scores are better. */
  minimize?: boolean;
  /** The family's options, such as `sigma`. */
  [option: string]: unknown;
}

export interface AlgorithmEntry {
  /** A built-in algorithm. */
  name?: string;
  /** Instead of `name`: your own, in a .ts, .js or .mjs file. */
  module?: string;
  /** What the `algorithm` column shows. */
  label?: string;
  /** The sub-Gaussian scale that the algorithm assumes. Default: the family's. */
  sigma?: number;
  [option: string]: unknown;
}

/** What to simulate. It needs `regret`, `pac` or both. */
export interface Scenario {
  /** Default: 2027. */
  seed?: number | string;
  instances: readonly InstanceEntry[];
  /** Simple regret at fixed budgets. */
  regret?: {
    /** Default: `uniform`. */
    algorithms?: OneOrMany<string | AlgorithmEntry>;
    /** T, the pulls of all arms together. */
    budgets?: Sweep;
    /** Instead of `budgets`: T over the number of arms. */
    budgets_per_arm?: Sweep;
  };
  /** Failure rates at fixed confidence. */
  pac?: {
    /** Default: `naive`. */
    algorithms?: OneOrMany<string | AlgorithmEntry>;
    epsilon: Sweep;
    delta: Sweep;
    /** Where a replicate of an adaptive algorithm is cut off. */
    max_pulls?: number;
  };
  /** The simulation's 95% half-width over the estimate. Default: 0.02. */
  precision?: number;
  /** Instead of `precision`: exactly this many per row and instance. */
  replicates?: number;
  /** With `precision`: the most replicates of a row. */
  max_replicates?: number;
  /** Default: `auto`. */
  method?: Method | 'auto';
  /** Whether to compute true values where that is possible. Default: true. */
  exact?: boolean;
  /** Default: true. */
  figures?: boolean;
  /** Whether to add tables with a line per instance. Default: false. */
  per_instance?: boolean;
}
