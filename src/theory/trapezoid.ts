import { logAdd, logSum } from '../math/logs.js';

/** A bound on the error of the logarithm of an exact loss. */
export const numericalError = (logLoss: number): number => 1e-6 + 2e-14 * Math.min(Math.abs(logLoss), 1e14);

/**
 * ln ∫f, given ln Σf over evenly spaced points that span it. On a smooth bell, each halving of the trapezoid rule's step
 * at least squares its error. On a lattice, a `finest` step of 1 is exact.
 */
export function logTrapezoid(
  logF: (x: number) => number,
  points: number[],
  step: number,
  logSumAtPoints: number,
  finest = 0,
): number {
  let logIntegral = logSumAtPoints + Math.log(step);
  while (step > finest && points.length < 1e5) {
    step /= 2;
    const between = points.map((x) => x + step);
    const coarse = logIntegral;
    logIntegral = logAdd(coarse - Math.LN2, logSum(between.map(logF)) + Math.log(step));
    if (!(Math.abs(logIntegral - coarse) > 10 * numericalError(logIntegral))) break;
    points = points.concat(between);
  }
  return logIntegral;
}
