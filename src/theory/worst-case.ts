import type { Group } from '../experiment/instance.js';
import { oneBestMeans, widestGap } from '../experiment/one-best.js';
import { clamp, greatest } from '../math/logs.js';
import { findPeak } from '../math/roots.js';
import type { FamilySpec } from '../rewards/family.js';
import { definitionOf, familyOf } from '../rewards/index.js';
import { logExactLoss } from './loss.js';

/** ln P(the best arm is not recommended), with all the other arms `gap` behind it and n pulls of each. */
function logError(spec: FamilySpec, arms: number, n: number, gap: number, best?: number): number {
  const [first, rest] = oneBestMeans(spec, gap, best).map((mean) => familyOf(spec).reward(mean));
  const groups: Group[] = [
    { reward: first, count: 1, gap: 0, loss: 0 },
    { reward: rest, count: arms - 1, gap, loss: 1 },
  ];
  return logExactLoss(groups, n, definitionOf(spec));
}

/** The gap at which uniform exploration, with n pulls of each arm, has the highest simple regret. */
export function worstGap(spec: FamilySpec, arms: number, n: number, best?: number): number {
  const family = familyOf(spec);
  const widest = widestGap(spec, best) * (definitionOf(spec).means?.open ? 1 - 1e-6 : 1);
  const leader = family.reward(oneBestMeans(spec, 0, best)[0]);
  const noise = Math.sqrt(family.variance(leader.mean) / n) + (leader.law?.(n).discrete ? 1 / n : 0);
  const [low, high] = [Math.min(noise, widest) / 100, Math.min(30 * noise, widest)];
  const logRegret = (logGap: number): number =>
    logGap + logError(spec, arms, n, Math.min(Math.exp(logGap), high), best);
  const peak = findPeak(logRegret, Math.log(low), Math.log(high), 1e-10);
  return Math.min(Number(Math.exp(peak.x).toPrecision(6)), high);
}

export interface WorstFailure {
  logFailure: number;
  /** The best arm's mean, where it matters. */
  best?: number;
}

/** The highest failure rate: all other arms just over ε behind, for Bernoulli arms at `best` or else the worst level. */
export function worstFailure(spec: FamilySpec, arms: number, n: number, epsilon: number, best?: number): WorstFailure {
  if (spec.name === 'gaussian') return { logFailure: logError(spec, arms, n, epsilon) };
  if (best !== undefined) return { logFailure: logError(spec, arms, n, epsilon, best), best };
  const atLevel = (level: number): number => logError(spec, arms, n, epsilon, clamp(level, epsilon, 1));
  const step = (1 - epsilon) / 8;
  const grid = Array.from({ length: 9 }, (_, i) => atLevel(epsilon + i * step));
  const near = epsilon + grid.indexOf(greatest(grid)) * step;
  const peak = findPeak(atLevel, Math.max(near - step, epsilon), Math.min(near + step, 1), 1e-9);
  return { logFailure: peak.value, best: peak.x };
}

/** The fewest pulls of each arm that meet δ, given ln of the failure rate with n pulls and a number that is `enough`. */
export function sufficientPulls(logFailure: (n: number) => number, delta: number, enough: number): number {
  let [tooFew, sufficient] = [0, enough];
  while (sufficient - tooFew > 1) {
    const n = Math.floor((tooFew + sufficient) / 2);
    if (logFailure(n) <= Math.log(delta) + 1e-12) sufficient = n;
    else tooFew = n;
  }
  return sufficient;
}
