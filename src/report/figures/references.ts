import { type Axis, shareOf } from './axes.js';
import { extent } from './lines.js';
import type { Mark } from './marks.js';
import type { Reference } from './measures.js';

/** The `curve` of a reference line that is the same for all of them. */
export const SHARED = '';

/** A loose bound may lengthen a log axis by this share of what the curves take, or by half a decade. */
const SPARE = 0.75;
const LEAST_SPARE = 0.5;

/** One line for each curve, or one for all if they coincide. In a comparison, that one crosses the whole panel. */
export function merged(lines: Mark[][], compared: boolean): Mark[][] {
  const [first] = lines;
  const same = (mark: Mark, i: number) => mark.value === first[i].value && (compared || mark.place === first[i].place);
  const shared = lines.every((line) => line.length === first.length && line.every(same));
  return (shared ? [first.map((mark) => ({ ...mark, curve: SHARED }))] : lines).filter((line) => line.length > 0);
}

/** The values of a bound that the axis makes room for. One on the wrong side of the curves always gets it. */
export function withinReach(values: number[], { lower, essential }: Reference, curves: number[]): number[] {
  if (essential) return values;
  const [least, most] = extent(curves);
  const spare = Math.max(LEAST_SPARE, SPARE * (most - least));
  // A bound above 1 on a smaller loss says next to nothing.
  const ceiling = Math.min(most + spare, Math.max(0, most + LEAST_SPARE));
  return values.filter((value) => (lower ? value >= least - spare : value <= ceiling));
}

/**
 * The parts of a line that lie on the axis, cut where they leave it. Vega's own clipping numbers its paths as it goes,
 * which would change the bytes from run to run and clash between the figures of one page.
 */
export function clipped(line: Mark[], axis: Axis, joined: boolean): Mark[][] {
  const [bottom, top] = axis.domain;
  const isIn = ({ value }: Mark) => value >= bottom && value <= top;
  const crossing = (inside: Mark, outside: Mark): Mark => {
    const value = outside.value > top ? top : bottom;
    const [from, at, to] = [inside.value, value, outside.value].map((one) => shareOf(axis, one));
    const step = (at - from) / (to - from);
    return { ...inside, value, place: Number(inside.place) * (1 - step) + Number(outside.place) * step };
  };
  if (!joined) return line.filter(isIn).map((mark) => [mark]);
  const parts: Mark[][] = [];
  for (const [i, mark] of line.entries()) {
    if (!isIn(mark)) continue;
    const [before, after] = [line[i - 1], line[i + 1]];
    if (!before) parts.push([]);
    else if (!isIn(before)) parts.push([crossing(mark, before)]);
    parts[parts.length - 1].push(mark, ...(after && !isIn(after) ? [crossing(mark, after)] : []));
  }
  return parts;
}
