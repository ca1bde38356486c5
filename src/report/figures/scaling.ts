import { linearAxis } from './axes.js';
import { curveEncodings, dashEncoding, position } from './encodings.js';
import { extent } from './lines.js';
import type { Figure } from './render.js';
import { COLUMN_WIDTH, CONFIG, NEUTRAL, PADDING, SCHEMA } from './style.js';

export interface ScalingPoint {
  threads: number;
  speedup: number;
  /** The spread over repeats. */
  low: number;
  high: number;
}

/** Speed-up against threads. Ideally it grows in proportion, from the run with the fewest. */
export function scalingFigure(points: ScalingPoint[]): Figure {
  const [fewest, most] = extent(points.map(({ threads }) => threads));
  const perThread = (points.find(({ threads }) => threads === fewest)?.speedup ?? 1) / fewest;
  const ideal = [0, most].map((threads) => ({ threads, speedup: threads * perThread, reference: 'ideal' }));
  const threadAxis = linearAxis([0, most], 9);
  const wholeTicks = threadAxis.ticks.filter(({ at }) => Number.isInteger(at));
  const speedupAxis = linearAxis([0, most * perThread, ...points.map(({ high }) => high)], 6);
  const { color } = curveEncodings(['measured'], COLUMN_WIDTH, true);
  const strokeDash = dashEncoding([{ name: 'ideal', stroke: 'dashed' }], COLUMN_WIDTH);
  const spec = {
    $schema: SCHEMA,
    width: COLUMN_WIDTH - 2 * PADDING - 22,
    height: 133,
    data: { values: points.map((point) => ({ ...point, curve: 'measured' })) },
    encoding: {
      x: position('threads', { ...threadAxis, ticks: wholeTicks }, 'Threads'),
      y: position('speedup', speedupAxis, 'Speed-up'),
    },
    layer: [
      { mark: 'line', encoding: { color } },
      { data: { values: ideal }, mark: { type: 'line', color: NEUTRAL }, encoding: { strokeDash } },
      { mark: 'rule', encoding: { y: { field: 'low' }, y2: { field: 'high' }, color } },
      { mark: { type: 'point', filled: true }, encoding: { color } },
    ],
    config: CONFIG,
  };
  return { spec, width: COLUMN_WIDTH };
}
