import { type Axis, deepAxis, linearAxis, logAxis, looksGeometric } from './axes.js';
import { groupBy } from './lines.js';
import type { Measure, Reference } from './measures.js';
import type { Curve, Panel } from './panels.js';

/** Where a mark lies along the panel: a setting (its logarithm on a log axis), or the name being compared. */
type Place = number | string;

/** A record of the spec's data. Values are logarithms to base 10. */
export interface Mark {
  curve: string;
  place: Place;
  log10_value: number;
  log10_low?: number;
  log10_high?: number;
  reference?: string;
  /** Points to the right, where it would otherwise hide another curve's mark. */
  nudge?: number;
}

/** Everything that one panel draws. */
export interface Marks {
  estimates: Mark[];
  /** The upper limits of rows that saw no error. */
  zeros: Mark[];
  /** Estimates that have no exact curve to follow, and are joined faintly. */
  joined: Mark[];
  /** One list for each line. Its `curve` is SHARED if it is the same for all of them. */
  references: Mark[][];
  valueAxis: Axis;
  placeAxis?: Axis;
}

export const SHARED = '';

const NUDGE = 4;
const MAX_NUDGED_WIDTH = 12;
/** As a share of the value axis. */
const LONG_BAR = 0.1;

export function marksOf({ x, curves }: Panel, measure: Measure, tickCount: number): Marks {
  const settings = x ? curves.flatMap(({ lines }) => lines.map(x.position)) : [];
  const geometric = looksGeometric(settings);
  const scaled = geometric ? Math.log10 : (setting: number) => setting;
  const placesOf = ({ name, lines }: Curve): Place[] => lines.map((line) => (x ? scaled(x.position(line)) : name));

  const referenceLines = (reference: Reference): Mark[][] => {
    const alone = x !== undefined && curves.length === 1;
    const lines = curves.map((curve) =>
      placesOf(curve)
        .map((place, i) => ({ curve: curve.name, place, log10_value: reference.log10(curve.lines[i], alone) }))
        .filter((mark) => Number.isFinite(mark.log10_value))
        .map((mark) => ({ ...mark, reference: reference.name })),
    );
    const shared = reference.stroke !== 'solid' && lines.every((line) => coincide(line, lines[0]));
    return (shared ? [lines[0].map((mark) => ({ ...mark, curve: SHARED }))] : lines).filter((line) => line.length > 0);
  };
  const references = measure.references.flatMap(referenceLines);

  const rows = curves.flatMap((curve) =>
    placesOf(curve).map((place, i) => ({ curve: curve.name, place, ...measure.estimate(curve.lines[i]) })),
  );
  const seen = rows.filter(({ value }) => Number.isFinite(value));
  const unseen = rows.filter(({ value, high }) => !Number.isFinite(value) && Number.isFinite(high));
  // A lower limit near 0 runs off the axis instead of stretching it.
  const reach = rows.flatMap(({ value, low, high }) => [value, high, Math.max(low, value - 1)]);
  const valueAxis = deepAxis(
    [...reach, ...references.flat().map((mark) => mark.log10_value)],
    x ? 6 : tickCount,
    measure.evenSpan,
  );

  const estimates = seen.map(({ curve, place, value, low, high }) => ({
    curve,
    place,
    log10_value: value,
    log10_low: Math.max(low, valueAxis.domain[0]),
    log10_high: Number.isFinite(high) ? high : value,
  }));
  const zeros = unseen.map(({ curve, place, high }) => ({ curve, place, log10_value: high }));
  const [bottom, top] = valueAxis.domain;
  const longBars = estimates.filter((mark) => mark.log10_high - mark.log10_low > LONG_BAR * (top - bottom));
  setSideBySide([...longBars, ...zeros]);
  const exact = new Set(references.filter(([mark]) => mark.reference === 'exact').map(([mark]) => mark.curve));
  return {
    estimates,
    zeros,
    joined: x ? estimates.filter(({ curve }) => !exact.has(curve)) : [],
    references,
    valueAxis,
    placeAxis: x && (geometric ? logAxis(settings.map(scaled), tickCount, 3) : linearAxis(settings, tickCount)),
  };
}

/** Rows that saw few errors or none often have the very same limits, and only the last drawn would show. */
function setSideBySide(marks: Mark[]): void {
  for (const group of groupBy(marks, ({ place }) => String(place))) {
    const gaps = group.length - 1;
    if (gaps === 0) continue;
    for (const [i, mark] of group.entries()) mark.nudge = (i - gaps / 2) * Math.min(NUDGE, MAX_NUDGED_WIDTH / gaps);
  }
}

const coincide = (a: Mark[], b: Mark[]): boolean =>
  a.length === b.length && a.every((mark, i) => mark.place === b[i].place && mark.log10_value === b[i].log10_value);
