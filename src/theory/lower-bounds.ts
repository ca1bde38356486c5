import type { Setting } from '../algorithms/algorithm.js';
import { Proportions } from '../algorithms/toolkit/index.js';
import type { Instance } from '../experiment/instance.js';
import { square, total } from '../math/logs.js';

/** The simple regret that every algorithm suffers on some instance. `sigma` is the family's. See docs/methods.md. */
export function minimaxRegret({ family, arms, budget }: Setting, sigma = 0): number | undefined {
  const rate = square(1 - 1 / arms) * Math.sqrt(arms / budget);
  if (family === 'gaussian') return (sigma / 2) * rate;
  return family === 'bernoulli' && budget >= 4 * arms ? 0.233 * rate : undefined;
}

/** T* of Garivier and Kaufmann (2016), Theorem 1. */
function characteristicTime(setting: Setting, means: number[], best: number): number {
  const proportions = new Proportions(setting);
  proportions.solve(means, best, 1e-10);
  return proportions.total / proportions.evidence;
}

/** The cost of ruling out each instance in which one arm has moved just far enough to make the best arm bad. */
function oneArmChanges({ epsilon, divergence, low, high }: Setting, means: number[], best: number): number {
  const others = means.filter((_, arm) => arm !== best);
  const [lowered, raised] = [others.reduce((a, b) => Math.max(a, b)) - epsilon, means[best] + epsilon];
  if (lowered < low || raised > high) return Number.NaN;
  return 1 / divergence(means[best], lowered) + total(others.map((mean) => 1 / divergence(mean, raised)));
}

/** The mean pulls that any (ε, δ)-PAC algorithm needs, in an exponential family with exactly one ε-good arm. */
export function fewestPulls(setting: Setting, { rewards, losses }: Instance): number | undefined {
  const { epsilon, delta } = setting;
  const best = losses.indexOf(0);
  if (delta > 0.5 || losses.lastIndexOf(0) !== best) return undefined;
  const means = rewards.map(({ mean }) => mean);
  const complexity = (epsilon === 0 ? characteristicTime : oneArmChanges)(setting, means, best);
  return Number.isFinite(complexity)
    ? complexity * (1 - 2 * delta) * (Math.log1p(-delta) - Math.log(delta))
    : undefined;
}
