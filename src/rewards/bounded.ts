import { bernoulliDivergence } from '../math/divergence.js';
import { clamp } from '../math/logs.js';
import type { Family } from './family.js';

/** Rewards in [low, high]. By Hoeffding (1963), they deviate no more than Bernoulli rewards on the two ends. */
export function boundedFamily(low: number, high: number, reward: Family['reward']): Family {
  const share = (mean: number): number => clamp((mean - low) / (high - low), 0, 1);
  return {
    sigma: (high - low) / 2,
    low,
    high,
    reward,
    divergence: (from, to) => bernoulliDivergence(share(from), share(to)),
    variance: (mean) => (mean - low) * (high - mean),
  };
}
