import { logAdd } from '../math/logs.js';
import type { Categories, SumLaw } from './family.js';

/** Convolution takes the square of this many steps. */
export const WIDEST_LATTICE = 4096;

function convolve(a: Float64Array, b: Float64Array): Float64Array {
  return new Float64Array(a.length + b.length - 1).map((_, x) => {
    const [from, to] = [Math.max(0, x - b.length + 1), Math.min(x, a.length - 1)];
    let top = -Infinity;
    for (let i = from; i <= to; i++) if (a[i] + b[x - i] > top) top = a[i] + b[x - i];
    let sum = 0;
    for (let i = from; i <= to; i++) if (a[i] + b[x - i] > top - 36) sum += Math.exp(a[i] + b[x - i] - top);
    return top + Math.log(sum);
  });
}

function power(single: Float64Array, n: number): Float64Array {
  if (n === 1) return single;
  const half = power(single, Math.floor(n / 2));
  return n % 2 === 0 ? convolve(half, half) : convolve(convolve(half, half), single);
}

function runningSums(logMasses: Float64Array): Float64Array {
  const sums = logMasses.slice();
  for (let i = 1; i < sums.length; i++) sums[i] = logAdd(sums[i - 1], sums[i]);
  return sums;
}

/** The law of a sum of n whole-numbered rewards, by repeated squaring of its log masses. */
export function latticeLaw({ values, probabilities }: Categories, n: number): SumLaw {
  const single = new Float64Array(values[values.length - 1] - values[0] + 1).fill(-Infinity);
  for (const [i, value] of values.entries()) single[value - values[0]] = Math.log(probabilities[i]);
  const masses = power(single, n);
  const [atMost, atLeast] = [runningSums(masses), runningSums(masses.toReversed())];
  const low = n * values[0];
  const high = low + masses.length - 1;
  return {
    discrete: true,
    low,
    high,
    centre: (low + high) / 2,
    spread: high - low,
    logDensity: (x) => masses[x - low] ?? -Infinity,
    logAtMost: (x) => (x >= high ? 0 : (atMost[x - low] ?? -Infinity)),
    logAtLeast: (x) => (x <= low ? 0 : (atLeast[high - x] ?? -Infinity)),
  };
}
