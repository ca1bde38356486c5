import type { OptionSpec } from '../../options.js';

export interface ThresholdOptions {
  threshold: 'proved' | 'heuristic';
}

export const threshold: OptionSpec = {
  about: 'the stopping threshold; the heuristic stops sooner and has no proof',
  choices: ['proved', 'heuristic'],
  default: 'proved',
};

export const hasProvedThreshold = (_: unknown, options: ThresholdOptions): boolean => options.threshold === 'proved';

/** Garivier and Kaufmann (2016), section 6. */
export const heuristicThreshold = (pulls: number, delta: number): number => Math.log((1 + Math.log(pulls)) / delta);

/** For a difference of two sub-Gaussian means under any sampling rule, by a union bound over pairs of counts. */
export const pairwiseThreshold = (pulls: number, arms: number, delta: number): number =>
  Math.log(((arms - 1) * pulls * pulls * pulls) / delta);
