import type { Method } from '../../../src/experiment/experiment.js';
import { createInstance, groupsOf, type Instance } from '../../../src/experiment/instance.js';
import type { Family, FamilyDefinition, FamilySpec, Reward } from '../../../src/rewards/family.js';
import { familyOf, isExponentialFamily } from '../../../src/rewards/index.js';
import type { Kernel } from '../kernel.js';
import { ConditionalKernel, conditionalWork } from './conditional.js';
import { ImportanceKernel } from './importance.js';
import { PlainKernel } from './plain.js';
import { tiltsOf, varianceRatio } from './tilts.js';

const plainMethod = (method: Method | 'auto', { offers }: FamilyDefinition): 'sums' | 'pulls' =>
  method !== 'pulls' && offers.includes('sums') ? 'sums' : 'pulls';

/**
 * Whether plain sampling sees a loss in one replicate of 50 or so. An arm z standard errors behind wins about
 * exp(−z²/2 − z·crowd) times as often as the best, where the crowd of good arms pushes the highest sum up.
 */
function isVisible({ rewards, gaps, losses, range, best, badArms }: Instance, n: number, family: Family): boolean {
  const { divergence } = family;
  const varianceOf = (arm: number): number => rewards[arm].variance ?? family.variance(rewards[arm].mean);
  const bestVariance = varianceOf(best);
  const oddsOf = (arm: number, crowd: number): number => {
    const variance = varianceOf(arm);
    let score = gaps[arm] > 0 ? (n * gaps[arm] * gaps[arm]) / (bestVariance + variance) : 0;
    // Laws of very unequal spread are far from normal, and meet nearer the narrower one.
    if (score < 20 && Math.abs(bestVariance - variance) > 0.8 * (bestVariance + variance)) {
      const level = rewards[arm].mean + gaps[arm] / (1 + Math.sqrt(bestVariance / variance));
      score = Math.max(score, 2 * n * (divergence(level, rewards[arm].mean) + divergence(level, rewards[best].mean)));
    }
    return score < 20 ? Math.exp(-score / 2 - crowd * Math.sqrt(score)) : 0;
  };
  let good = 1;
  for (let arm = 0; badArms < gaps.length - 1 && arm < gaps.length; arm++) {
    if (losses[arm] === 0 && arm !== best) good += oddsOf(arm, 0.6);
  }
  const crowd = good > 1 ? 0.6 + Math.sqrt(2 * Math.log(good)) : 0.6;
  let [bad, loss] = [0, 0];
  for (let arm = 0; arm < gaps.length; arm++) {
    const odds = losses[arm] > 0 ? oddsOf(arm, crowd) : 0;
    bad += odds;
    loss += odds * losses[arm];
  }
  return bad >= 0.02 * (good + bad) && loss >= 0.001 * range * (good + bad);
}

/** The kernel for equal allocation with n pulls of each arm. `auto` goes by the instance and n alone. */
export function equalAllocationKernel(
  method: Method | 'auto',
  instance: Instance,
  n: number,
  family: Family,
  definition: FamilyDefinition,
): Kernel {
  const { offers } = definition;
  const plain =
    method === 'auto'
      ? instance.maxLoss === 0 || !offers.includes('importance') || isVisible(instance, n, family)
      : method !== 'importance' && method !== 'conditional';
  if (plain) return new PlainKernel(plainMethod(method, definition), instance, n, family, definition);

  const groups = groupsOf(instance);
  if (method === 'conditional') return new ConditionalKernel(groups, n);
  const tilts = tiltsOf(groups, n, isExponentialFamily(definition));
  const importance = new ImportanceKernel(groups, tilts, n, definition);
  if (method === 'importance' || !isExponentialFamily(definition) || tilts.length === 0) return importance;
  // Importance sampling runs the algorithm, so it is kept unless 2% would take it over a fifth of a second.
  const effort = importance.work * varianceRatio(groups, tilts[0], n);
  return effort > Math.max(2e4, 2 * conditionalWork(groups.length)) ? new ConditionalKernel(groups, n) : importance;
}

/** Equal allocation on Gaussian arms sees only gaps. Totals far from 0 would lose the digits that tilting needs. */
export function centred({ arms, rewards, gaps, best }: Instance, spec: FamilySpec): Reward[] {
  const family = familyOf(spec);
  if (Math.abs(rewards[best].mean) < 10 * (family.sigma as number)) return rewards;
  const moved = gaps.map((gap, i) => {
    const mean = spec.minimize ? gap : -gap;
    return typeof arms[i] === 'number' ? mean : { ...arms[i], mean };
  });
  return createInstance(family, moved, Number.NaN).rewards;
}
