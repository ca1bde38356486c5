import { formatLog10, formatNumber, fromLog10, powerOfTen } from './format.js';
import { extent } from './lines.js';

/** One zero collapses a true log scale and doubles end at 1e-308, so logarithms are plotted, and labelled as powers. */
export interface Axis {
  domain: [number, number];
  ticks: { at: number; label: string }[];
  /** Whether the exponents themselves are on a log scale. */
  compressed?: boolean;
}

/** A compressed axis is even over about this many decades, and logarithmic in the exponent beyond. */
export const EVEN_DECADES = 4;
const MARGIN = 0.05;

function padded(low: number, high: number): [number, number] {
  const margin = MARGIN * (high - low);
  return [low - margin, high + margin];
}

/** The multiples of 1, 2 or 5 times a power of ten that lie in a range: the finest that number at most `count`. */
function roundValues([low, high]: [number, number], count: number, leastStep = 0): number[] {
  for (let exponent = Math.floor(Math.log10((high - low) / (count + 1))); ; exponent++) {
    for (const digit of [1, 2, 5]) {
      const step = Number(`${digit}e${exponent}`);
      const first = Math.ceil(low / step);
      const length = Math.floor(high / step) - first + 1;
      if (step < leastStep || length > count) continue;
      return Array.from({ length }, (_, i) => Number(`${(first + i) * digit}e${exponent}`));
    }
  }
}

export function linearAxis(values: number[], count: number): Axis {
  const [low, high] = extent(values);
  const domain = low < high ? padded(low, high) : padded(0, 2 * high || 1);
  const ticks = roundValues(domain, count).filter((at) => at >= 0);
  return { domain, ticks: ticks.map((at) => ({ at, label: formatNumber(at, 6) })) };
}

/** An axis for values given as their logarithms to base 10. One of up to `narrow` decades may have ticks between them. */
export function logAxis(logs: number[], count: number, narrow = 2): Axis {
  const [least, most] = extent(logs);
  if (least > most) return logAxis([-2, 0], count);
  const widening = Math.max(0, 0.2 - (most - least)) / 2;
  const domain = padded(least - widening, most + widening);
  const decades = roundValues(domain, count, 1);
  if (decades.length >= 3 || domain[1] - domain[0] > narrow) {
    return { domain, ticks: decades.map((at) => ({ at, label: decadeLabel(at) })) };
  }
  return { domain, ticks: withinDecades(domain, count).map((at) => ({ at, label: formatLog10(at) })) };
}

const decadeLabel = (exponent: number): string => (exponent === 0 ? '1' : powerOfTen(exponent));

function withinDecades([low, high]: [number, number], count: number): number[] {
  const base = Math.floor(low);
  const inRange = (multiples: number[]) =>
    multiples.map((multiple) => base + Math.log10(multiple)).filter((at) => at >= low && at <= high);
  const fine = inRange([1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]);
  if (fine.length > count) return inRange([1, 3, 10, 30, 100, 300, 1000, 3000]);
  return fine.length >= 3 ? fine : inRange(roundValues([fromLog10(low - base), fromLog10(high - base)], count - 1));
}

/** As `logAxis`, but a fall through more than `evenSpan` decades is compressed, so that the first few keep their room. */
export function deepAxis(logs: number[], count: number, evenSpan: number): Axis {
  const [least, most] = extent(logs);
  if (!(most - least > evenSpan && most > least / 10)) return logAxis(logs, count);
  const squeeze = (log: number) => Math.sign(log) * Math.log1p(Math.abs(log) / EVEN_DECADES);
  const release = (position: number) => Math.sign(position) * Math.expm1(Math.abs(position)) * EVEN_DECADES;
  const [bottom, top] = padded(squeeze(least), squeeze(most > -EVEN_DECADES ? Math.max(most, 0) : most));
  const depths = (digits: number[]) =>
    [0, ...Array.from({ length: 20 }, (_, power) => digits.map((digit) => -Number(`${digit}e${power}`))).flat()].filter(
      (at) => at !== -1 && squeeze(at) >= bottom && squeeze(at) <= top,
    );
  const fine = depths([1, 3]);
  const ticks = fine.length <= count + 1 ? fine : depths([1]);
  return {
    domain: [release(bottom), release(top)],
    ticks: ticks.map((at) => ({ at, label: decadeLabel(at) })),
    compressed: true,
  };
}

/** Whether a sweep reads best on a log axis: it is positive, and its steps grow. */
export function looksGeometric(values: number[]): boolean {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const [low, high] = extent(sorted);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return low > 0 && high >= 8 * low && (sorted.length === 2 || median - low < 0.35 * (high - low));
}
