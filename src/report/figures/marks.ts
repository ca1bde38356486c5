import { estimateIn, type Scale, valueIn } from '../estimates.js';
import type { Line } from '../tables.js';
import { type Axis, deepAxis, fitted, linearAxis, logAxis, looksGeometric, shareOf } from './axes.js';
import { ARM } from './dimensions.js';
import { EXACT, UNSEEN } from './encodings.js';
import { distinct, extent, groupBy, thin } from './lines.js';
import { type Measure, QUANTILES } from './measures.js';
import type { Panel } from './panels.js';
import { clipped, merged, withinReach } from './references.js';

/** A record of the spec's data. On a log axis, places and values are logarithms to base 10. */
export interface Mark extends Partial<Record<(typeof QUANTILES)[number], number>> {
  curve: string;
  /** Where it lies along the panel: a setting, or the name being compared. */
  place: number | string;
  value: number;
  low?: number;
  high?: number;
  reference?: string;
  /** How many triangles lie inside this one. */
  nested?: number;
}

/** Everything that one panel draws. */
export interface Marks {
  estimates: Mark[];
  /** The upper limits of rows that saw no error. */
  zeros: Mark[];
  exact: Mark[];
  /** What each curve runs through: the exact value where it is known, else the estimate. */
  joined: Mark[];
  /** One list for each unbroken line. */
  references: Mark[][];
  /** The names of references with a line that lies wholly beyond the axis. */
  beyond: string[];
  valueAxis: Axis;
  placeAxis?: Axis;
}

/** The plotting area, in points. */
export interface Area {
  width: number;
  height: number;
}

/** Below this, a linear axis would need long labels. */
const LEAST_LINEAR = -4;
/** Triangles in the same one of this many steps of the axis would hide each other. */
const TRIANGLE_STEPS = 50;

const linesOf = ({ curves }: Panel): Line[] => curves.flatMap(({ lines }) => lines);

/** One scale serves all the panels of a figure. */
export function scaleOf(panels: Panel[], { column, exact, linearSpan, glyph }: Measure): Scale {
  if (linearSpan === undefined || (glyph === 'bar' && panels.some(({ x }) => x))) return 'log';
  const isNarrow = (panel: Panel) => {
    const logs = linesOf(panel).flatMap((line) => [column, exact ?? column].map((one) => valueIn(line, one, 'log')));
    const [least, most] = extent(logs);
    return least > most || (most - least <= linearSpan && most >= LEAST_LINEAR);
  };
  const isNegative = (line: Line) => valueIn(line, column, 'linear') < 0;
  return panels.every(isNarrow) || panels.flatMap(linesOf).some(isNegative) ? 'linear' : 'log';
}

/** The axis along a panel, and where a row lies on it. */
function placing(panel: Panel, width: number): { axis?: Axis; placeOf?(line: Line): number } {
  const { x } = panel;
  if (!x) return {};
  const settings = distinct(linesOf(panel), x.position).sort((a, b) => a - b);
  if (x === ARM) {
    const ticks = settings.map((arm, at) => ({ at, label: String(arm) }));
    const domain: [number, number] = [-0.55, ticks.length - 0.45];
    const axis = fitted((count) => ({ domain, ticks: thin(ticks, 2 * count) }), width);
    return { axis, placeOf: (line) => settings.indexOf(x.position(line)) };
  }
  if (!looksGeometric(settings))
    return { axis: fitted((count) => linearAxis(settings, count), width), placeOf: x.position };
  const axis = fitted((count) => logAxis(settings.map(Math.log10), count, 3), width);
  return { axis, placeOf: (line) => Math.log10(x.position(line)) };
}

export function marksOf(panel: Panel, measure: Measure, scale: Scale, { width, height }: Area): Marks {
  const { x, curves } = panel;
  const { axis: placeAxis, placeOf } = placing(panel, width);
  const isSweep = x !== undefined && x !== ARM;
  const marksBy = <T extends { value: number }>(read: (line: Line) => T) =>
    curves.map(({ name, lines }) =>
      lines.map((line) => ({ curve: name, place: placeOf?.(line) ?? name, ...read(line) })),
    );
  const columnMarks = (column = '', applies = (_: Line) => true) =>
    marksBy((line) => ({ value: applies(line) ? valueIn(line, column, scale) : Number.NaN }));
  const isDrawn = ({ value }: Mark) => Number.isFinite(value);

  const quantiles = measure.glyph === 'box' ? QUANTILES : [];
  const rows: (Mark & { low: number; high: number })[] = marksBy((line) => ({
    ...estimateIn(line, measure.column, scale),
    ...Object.fromEntries(quantiles.map((name) => [name, valueIn(line, `${measure.column}_${name}`, scale)])),
  })).flat();
  const exact = columnMarks(measure.exact).flat();
  const seen = rows.filter(isDrawn);
  const bounds = measure.references.map((reference) => {
    const { name, column, applies } = reference;
    const lines = columnMarks(column, (line) => applies?.(line, isSweep && curves.length === 1) ?? true);
    const named = lines.map((line) => line.filter(isDrawn).map((mark) => ({ ...mark, reference: name })));
    return { reference, lines: merged(named, !x) };
  });

  // A lower limit near 0 runs off a log axis instead of stretching it.
  const taken = [
    ...rows.flatMap(({ value, low, high }) => [value, high, Math.max(low, value - 1)]),
    ...rows.flatMap((row) => quantiles.map((name) => row[name] as number)),
    ...exact.map(({ value }) => value),
  ];
  const values = bounds.flatMap(({ reference, lines }) => {
    const all = lines.flat().map(({ value }) => value);
    return scale === 'log' && seen.length > 1 ? withinReach(all, reference, taken) : all;
  });
  const axisWith = (count: number) =>
    scale === 'log'
      ? deepAxis([...taken, ...values], count, measure.evenSpan ?? Infinity)
      : linearAxis([0, ...taken, ...values], count);
  const valueAxis = fitted(axisWith, x ? height : width, x !== undefined);

  const visible = bounds.map(({ lines }) => lines.map((line) => clipped(line, valueAxis, isSweep)));
  const zeros = rows.filter((row) => !isDrawn(row)).map(({ curve, place, high }) => ({ curve, place, value: high }));
  const spot = ({ place, value }: Mark) => `${place} ${Math.round(TRIANGLE_STEPS * shareOf(valueAxis, value))}`;
  const path = rows.map(({ curve, place, value }, i) => (isDrawn(exact[i]) ? exact[i] : { curve, place, value }));
  return {
    estimates: seen.map((row) => ({
      ...row,
      low: Number.isNaN(row.low) ? row.value : Math.max(row.low, valueAxis.domain[0]),
      high: Number.isNaN(row.high) ? row.value : row.high,
    })),
    zeros: groupBy(zeros.filter(isDrawn), spot).flatMap((group) =>
      group.map((mark, nested) => ({ ...mark, nested, reference: UNSEEN.name })),
    ),
    exact: exact.filter(isDrawn).map((mark) => ({ ...mark, reference: EXACT.name })),
    joined: isSweep ? path.filter(isDrawn) : [],
    references: visible.flat(2),
    beyond: measure.references.filter((_, i) => visible[i].some((parts) => parts.length === 0)).map(({ name }) => name),
    valueAxis,
    placeAxis,
  };
}
