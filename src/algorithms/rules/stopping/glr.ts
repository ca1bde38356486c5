import { square } from '../../../math/logs.js';
import type { Setting } from '../../algorithm.js';
import { Costs } from '../../toolkit/divergence.js';
import { Tabled } from '../../toolkit/tabled.js';
import type { StoppingRule } from '../rule.js';
import {
  chosenThreshold,
  mixtureThreshold,
  pairwiseThreshold,
  type ThresholdOptions,
  threshold,
} from '../thresholds.js';
import { onceAllBeaten } from './all-beaten.js';

const isBounded = ({ low, high }: Setting): boolean => high - low < Infinity;

/** The proofs are in docs/methods.md. Poisson and exponential arms have none. */
function defaultThreshold(setting: Setting): (pulls: number) => number {
  const { family, arms, delta } = setting;
  if (family === 'gaussian') return mixtureThreshold(setting);
  if (isBounded(setting)) return (pulls) => Math.log(2 * pulls * (arms - 1)) - Math.log(delta);
  return (pulls) => pairwiseThreshold(pulls, arms, delta);
}

/** Chernoff's rule, as in Garivier and Kaufmann (2016). */
export const glr: StoppingRule<ThresholdOptions> = {
  name: 'glr',
  about: 'Stop when moving the leader ε below any other arm costs a likelihood ratio above β',
  options: { threshold },
  readsModel: true,
  nested: true,
  proved: (setting, options) => options.threshold === 'proved' && (setting.family === 'gaussian' || isBounded(setting)),
  cost: () => 10,

  prepare(history, setting, options) {
    const { means, widths } = history;
    const { epsilon } = setting;
    const costs = new Costs(history, setting);
    const betas = new Tabled(chosenThreshold(setting, options, defaultThreshold(setting)));
    return onceAllBeaten(history, (leader, arm) => {
      const beta = betas.at(history.time);
      const spread = costs.leastVariance(leader, arm) * (square(widths[leader]) + square(widths[arm]));
      return square(means[leader] + epsilon - means[arm]) > 2 * beta * spread && costs.between(leader, arm) > beta;
    });
  },
};
