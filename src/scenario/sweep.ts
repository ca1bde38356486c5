import { Mistake, type Path } from './mistake.js';
import type { Range, Sweep } from './types.js';

export const isRange = (value: unknown): value is Range => typeof value === 'object' && !Array.isArray(value);

const exponentOf = (value: number): number => Math.floor(Math.log10(Math.abs(value)));

/** Rounds at the 15th digit of the larger end, where the arithmetic's error lies, even for values much nearer 0. */
function linear({ from, to, count }: Range): (i: number) => number {
  const scale = exponentOf(Math.max(Math.abs(from), Math.abs(to)));
  return (i) => {
    const value = (from * (count - 1 - i) + to * i) / (count - 1);
    const digits = 15 - (scale - exponentOf(value));
    return digits >= 1 ? Number(value.toPrecision(digits)) : 0;
  };
}

/** By exp and log, which unlike powers give the same bits on every version of Node. */
function logarithmic({ from, to, count }: Range, path: Path): (i: number) => number {
  for (const [end, value] of Object.entries({ from, to })) {
    if (value <= 0) throw new Mistake([...path, end], `is ${value}; on a log scale it must be above 0.`);
  }
  const step = (Math.log(to) - Math.log(from)) / (count - 1);
  return (i) => Number(Math.exp(Math.log(from) + step * i).toPrecision(12));
}

export function sweepValues(sweep: Sweep, path: Path): number[] {
  if (!isRange(sweep)) return [sweep].flat();
  const { from, to, count, scale } = sweep;
  const inner = scale === 'log' ? logarithmic(sweep, path) : linear(sweep);
  // Tidying must not carry a value past an end that has more digits.
  const between = (i: number) => Math.min(Math.max(inner(i), Math.min(from, to)), Math.max(from, to));
  return Array.from({ length: count }, (_, i) => (i === 0 ? from : i === count - 1 ? to : between(i)));
}

/** Whole numbers: a range's are rounded, and those that then repeat are dropped. */
export function sweepCounts(sweep: Sweep, path: Path): number[] {
  const values = sweepValues(sweep, path);
  return isRange(sweep) ? [...new Set(values.map(Math.round))] : values;
}

/** How many values a sweep asks for, without expanding it. */
export const sweepSize = (sweep: unknown): number =>
  isRange(sweep) ? sweep.count : Array.isArray(sweep) ? sweep.length : 1;

/** Where a value of a sweep was written. */
export const placeInSweep = (sweep: unknown, value: unknown, path: Path): Path =>
  Array.isArray(sweep) ? [...path, sweep.indexOf(value)] : path;
