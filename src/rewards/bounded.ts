import { bernoulliDivergence } from '../math/divergence.js';
import { clamp } from '../math/logs.js';
import { beta } from '../random/gamma.js';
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
    posterior(random, { means, counts }, draws) {
      for (let arm = 0; arm < draws.length; arm++) {
        const successes = counts[arm] * share(means[arm]);
        draws[arm] = low + (high - low) * beta(random, 1 + successes, 1 + counts[arm] - successes);
      }
    },
  };
}
