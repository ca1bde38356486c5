import type { Group } from '../experiment/instance.js';
import { logAdd, logSum } from '../math/logs.js';
import type { FamilyDefinition } from '../rewards/family.js';
import { Integrand } from './integrand.js';
import { windowOf, winningRange } from './window.js';

/** A bound on the error of the logarithm that `logExactLoss` returns. */
export const numericalError = (logLoss: number): number => 1e-6 + 2e-14 * Math.min(Math.abs(logLoss), 1e14);

/** ln E[loss] when each arm is pulled n times and the highest sum is recommended. */
export function logExactLoss(groups: Group[], n: number, { offers }: Pick<FamilyDefinition, 'offers'>): number {
  if (groups.every(({ loss }) => loss === 0)) return -Infinity;
  const integrand = new Integrand(groups, n);
  const logSumAt = (points: number[]): number => logSum(points.map((x) => integrand.at(x).logLoss));
  if (!offers.includes('conditional')) {
    const [low, high] = winningRange(integrand);
    return logSumAt(Array.from({ length: high - low + 1 }, (_, i) => low + i));
  }
  const window = windowOf(integrand);
  if (!window) return -Infinity;

  // On a smooth bell, each halving of the trapezoid rule's step at least squares its error. On a lattice, 1 is exact.
  let { step, points } = window;
  let logLoss = logSumAt(points) + Math.log(step);
  while (!(integrand.discrete && step === 1) && points.length < 1e5) {
    step /= 2;
    const between = points.map((x) => x + step);
    const coarse = logLoss;
    logLoss = logAdd(coarse - Math.LN2, logSumAt(between) + Math.log(step));
    if (!(Math.abs(logLoss - coarse) > 10 * numericalError(logLoss))) break;
    points = points.concat(between);
  }
  return logLoss;
}
