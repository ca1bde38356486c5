import { textWidth } from './font.js';
import { formatCount, formatLog10, fromLog10, powerOfTen } from './format.js';
import { extent } from './lines.js';
import { FONT_SIZE } from './style.js';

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

/** The multiples of 1, 2 or 5 times a power of ten in a range: the finest that number at most `count`, but two or more. */
function roundValues([low, high]: [number, number], count: number, leastStep = 0): number[] {
  let finer: number[] = [];
  for (let exponent = Math.floor(Math.log10((high - low) / (count + 1))); ; exponent++) {
    for (const digit of [1, 2, 5]) {
      const step = Number(`${digit}e${exponent}`);
      if (step < leastStep) continue;
      const first = Math.ceil(low / step);
      const length = Math.floor(high / step) - first + 1;
      const values = Array.from({ length }, (_, i) => Number(`${(first + i) * digit}e${exponent}`));
      if (length <= count) return length < 2 && finer.length > 0 ? finer : values;
      finer = values;
    }
  }
}

/** It starts at 0 exactly if that is its least value, so that bars stand on it. */
export function linearAxis(values: number[], count: number): Axis {
  const [least, most] = extent(values);
  if (!(least < most)) return linearAxis([0, Number.isFinite(most) && most ? 2 * most : 1], count);
  const [low, high] = padded(least, most);
  const domain: [number, number] = [least === 0 ? 0 : low, high];
  const label = (size: number) =>
    size === 0 || (Number.isInteger(size) && high < 1e6) ? formatCount(size) : formatLog10(Math.log10(size), 6);
  const ticks = roundValues([least < 0 ? low : Math.max(0, low), high], count);
  return { domain, ticks: ticks.map((at) => ({ at, label: `${at < 0 ? '−' : ''}${label(Math.abs(at))}` })) };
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
  if (fine.length < 3) return inRange(roundValues([fromLog10(low - base), fromLog10(high - base)], count - 1));
  const choices = [fine, inRange([1, 3, 10, 30, 100, 300, 1000, 3000]), inRange([1, 10, 100, 1000])];
  const enough = choices.filter((ticks) => ticks.length >= 2);
  return enough.find((ticks) => ticks.length <= count) ?? enough[enough.length - 1];
}

const squeeze = (log: number): number => Math.sign(log) * Math.log1p(Math.abs(log) / EVEN_DECADES);

/** As `logAxis`, but a fall through more than `evenSpan` decades is compressed, so that the first few keep their room. */
export function deepAxis(logs: number[], count: number, evenSpan: number): Axis {
  const [least, most] = extent(logs);
  if (!(most - least > evenSpan && most > least / 10)) return logAxis(logs, count);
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

/** How far along the axis a value lies, from 0 to 1. */
export function shareOf({ domain, compressed }: Axis, value: number): number {
  const [at, low, high] = [value, ...domain].map((one) => (compressed ? squeeze(one) : one));
  return (at - low) / (high - low);
}

const MOST_TICKS = 6;
const LABEL_SPACING = 3;

/** The axis with the most labels that do not touch, and never fewer than two. Its length is in points. */
export function fitted(axisWith: (count: number) => Axis, length: number, upright = false): Axis {
  const room = (label: string) => LABEL_SPACING + (upright ? FONT_SIZE : textWidth(label, FONT_SIZE));
  for (let count = MOST_TICKS; ; count--) {
    const axis = axisWith(count);
    const { ticks } = axis;
    const apart = ticks.slice(1).every(({ at, label }, i) => {
      const distance = length * Math.abs(shareOf(axis, at) - shareOf(axis, ticks[i].at));
      return 2 * distance >= room(label) + room(ticks[i].label);
    });
    if (apart) return axis;
    if (count === 2) return { ...axis, ticks: [ticks[0], ticks[ticks.length - 1]] };
  }
}

/** Whether a sweep reads best on a log axis: it is positive, and its steps grow. */
export function looksGeometric(values: number[]): boolean {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const [low, high] = extent(sorted);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return low > 0 && high >= 8 * low && (sorted.length === 2 || median - low < 0.35 * (high - low));
}
