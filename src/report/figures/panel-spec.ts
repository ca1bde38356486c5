import { position } from './encodings.js';
import { type Mark, type Marks, SHARED } from './marks.js';
import type { Panel } from './panels.js';
import { FONT_SIZE, NEUTRAL, SMALL_FONT_SIZE } from './style.js';

const ROW_HEIGHT = 13;

/** What the panels of a figure have in common. */
export interface Frame {
  valueTitle: string;
  /** The plotting area, and the room for labels on its left. */
  width: number;
  height: number;
  gutter: number;
  color: object;
  shape: object;
  strokeDash: object;
}

/** Curves run from left to right. A comparison lies on its side, so that its names can be read. */
export function panelSpec(panel: Panel, marks: Marks, frame: Frame): object {
  const { valueAxis, placeAxis } = marks;
  const { valueTitle, width, gutter } = frame;
  const left = { minExtent: gutter, maxExtent: gutter };
  const names = panel.curves.map(({ name }) => name);
  const encoding = placeAxis
    ? {
        x: position('place', placeAxis, panel.x?.title ?? ''),
        y: position('log10_value', valueAxis, valueTitle, left),
      }
    : {
        x: position('log10_value', valueAxis, valueTitle),
        y: {
          field: 'place',
          type: 'nominal',
          scale: { domain: names },
          axis: {
            title: null,
            ticks: false,
            labelPadding: 4,
            labelFontSize: SMALL_FONT_SIZE,
            labelLimit: 0,
            labelOverlap: false,
            ...left,
          },
        },
      };
  return {
    width,
    height: placeAxis ? frame.height : ROW_HEIGHT * Math.max(2, names.length),
    encoding,
    layer: layersOf(marks, frame),
  };
}

function layersOf({ estimates, zeros, joined, references, placeAxis }: Marks, frame: Frame): object[] {
  const { color, shape, strokeDash } = frame;
  const layer = (values: Mark[], mark: object, encoding: object) =>
    values.length > 0 ? [{ data: { values }, mark, encoding }] : [];
  const lines = references.filter((line) => line.length > 1).flat();
  const strokes = references.filter((line) => line.length === 1).flat();
  const isShared = (mark: Mark) => mark.curve === SHARED;
  const stroke = { type: 'point', shape: placeAxis ? 'M-1,0H1' : 'M0,-1V1', size: 110, strokeWidth: 0.9 };
  const [start, end] = placeAxis ? ['y', 'y2'] : ['x', 'x2'];
  const interval = { [start]: { field: 'log10_low' }, [end]: { field: 'log10_high' }, color };
  // A constant channel, whose only purpose is the triangle's entry in the legend.
  const zeroKey = {
    datum: 'no error seen: upper limit',
    scale: { range: [1, 1] },
    legend: { symbolType: 'triangle-down', symbolSize: 30, symbolStrokeWidth: 0.8, symbolStrokeColor: 'black' },
  };
  const referenceLayers = (marks: Mark[], mark: object) => [
    ...layer(
      marks.filter((one) => !isShared(one)),
      mark,
      { color, strokeDash },
    ),
    ...layer(marks.filter(isShared), { ...mark, color: NEUTRAL }, { strokeDash }),
  ];
  const nudged = { xOffset: { expr: 'datum.nudge || 0' } };
  const point = { type: 'point', filled: true, ...nudged };
  const triangle = { type: 'point', shape: 'triangle-down', size: 26, strokeWidth: 0.8, ...nudged };
  const data = [
    // This keeps the axes, and the curves' markers first in the legend, whatever else is drawn.
    { data: { values: [] }, mark: point, encoding: { color, shape } },
    ...layer(joined, { type: 'line', strokeWidth: 0.5, strokeOpacity: 0.5, ...nudged }, { color }),
    ...referenceLayers(lines, { type: 'line' }),
    ...referenceLayers(strokes, stroke),
    ...layer(estimates, { type: 'rule', ...nudged }, interval),
    ...layer(estimates, point, { color, shape }),
    ...layer(zeros, triangle, { color, opacity: zeroKey }),
  ];
  if (estimates.length + zeros.length > 0) return data;
  const remark = { type: 'text', text: '0 in every row', fontSize: FONT_SIZE, color: NEUTRAL };
  const centre = { x: { value: frame.width / 2 }, y: { value: ROW_HEIGHT } };
  return [...data, { data: { values: [{}] }, mark: remark, encoding: centre }];
}
