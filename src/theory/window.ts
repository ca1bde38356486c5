import { clamp, greatest, powerOfTwoAtMost, total } from '../math/logs.js';
import { findPeak } from '../math/roots.js';
import type { Integrand } from './integrand.js';

/** Evenly spaced points that span all but about 1e-10 of the integrand, with `peak` among them. */
export interface Window {
  peak: number;
  step: number;
  points: number[];
}

/** The sums with which a bad arm can win. */
export function winningRange({ laws, groups }: Integrand): [number, number] {
  const badLaws = laws.filter((_, g) => groups[g].loss > 0);
  return [greatest(laws.map(({ low }) => low)), greatest(badLaws.map(({ high }) => high))];
}

/**
 * For a one-parameter exponential family, in which no bad arm's part exceeds the top one's. In a far tail the peak
 * lies between the means, outside every arm's own bulk. There is no window if no bad arm can win.
 * `visit` gives the envelope at each point but the peak, for a caller that wants more from the same evaluation.
 */
export function windowOf(integrand: Integrand, visit = (x: number) => integrand.logEnvelope(x)): Window | undefined {
  const { laws, groups, top, discrete } = integrand;
  const [low, high] = winningRange(integrand);
  if (low > high) return undefined;
  const inRange = (x: number): number => clamp(discrete ? Math.round(x) : x, low, high);
  const margin = Math.max(laws[0].spread, laws[top].spread) + +discrete;
  const [from, to] = [inRange(laws[top].centre - margin), inRange(laws[0].centre + 8 * margin)];
  const peak = findPeak((x) => integrand.logEnvelope(x), from, to, 1, discrete);
  const step = discrete ? powerOfTwoAtMost(peak.width / 2) : peak.width / 2;

  const lossRatio = total(groups.map(({ count, loss }) => count * loss)) / groups[top].loss;
  const floor = peak.value - 22 - Math.log(lossRatio * (discrete ? integrand.arms : 1));
  const walk = (stride: number): number[] => {
    const points: number[] = [];
    for (let x = peak.x + stride; points.length < 1e4; x += stride) {
      points.push(x);
      if (x < low || x > high || !(visit(x) > floor)) break;
    }
    return points;
  };
  return { peak: peak.x, step, points: [...walk(-step).reverse(), peak.x, ...walk(step)] };
}
