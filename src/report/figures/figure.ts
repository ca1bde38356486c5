import type { Line } from '../tables.js';
import { curveEncodings, dashEncoding } from './encodings.js';
import { fit, twoLines, widest, wrap } from './font.js';
import { varies } from './lines.js';
import { type Marks, marksOf } from './marks.js';
import type { Measure } from './measures.js';
import { notesOn } from './notes.js';
import { panelSpec } from './panel-spec.js';
import type { Panel } from './panels.js';
import type { Figure } from './render.js';
import {
  COLUMN_WIDTH,
  CONFIG,
  colourAt,
  FONT_SIZE,
  NEUTRAL,
  PADDING,
  PAGE_WIDTH,
  SCHEMA,
  SMALL_FONT_SIZE,
  TITLE_FONT_SIZE,
} from './style.js';

const SPACING = 10;
/** What an axis takes beside its labels: ticks and padding, and then its title. */
const TICK_ROOM = 5;
const TITLE_ROOM = 12;
/** A legend is centred under the plotting area, and so cannot use the room of the axis. */
const AXIS_ROOM = 40;
const UNKEYED = { color: { value: colourAt(0) }, shape: { value: 'circle' } };
const FOOTNOTE = { orient: 'bottom', anchor: 'start', fontSize: SMALL_FONT_SIZE, color: NEUTRAL };

const namesIn = (panels: Panel[]): string[] => [
  ...new Set(panels.flatMap(({ curves }) => curves.map(({ name }) => name))),
];

/** One panel fills a paper's column, and more fill the width of the page. */
function gridFor(panels: Panel[]) {
  const roomy = panels.length === 2 || panels.length === 4 || panels.some((panel) => !panel.x);
  const columns = panels.length === 1 ? 1 : roomy ? 2 : 3;
  const width = columns === 1 ? COLUMN_WIDTH : PAGE_WIDTH;
  const cell = (width - 2 * PADDING - SPACING * (columns - 1)) / columns;
  return { columns, width, cell, height: Math.round(cell * (columns === 3 ? 0.76 : 0.58)) };
}

export function figureOf(planned: Panel[], measure: Measure, table: Line[]): Figure {
  const { columns, width, cell, height } = gridFor(planned);
  const legendWidth = width - AXIS_ROOM;
  const panels = withShortNames(planned, planned.every((panel) => panel.x) ? legendWidth - 15 : 0.55 * cell);
  const [plots, comparisons] = [panels.filter((panel) => panel.x), panels.filter((panel) => !panel.x)];
  const marks = panels.map((panel) => marksOf(panel, measure, columns === 3 || !panel.x ? 5 : 6));

  // A comparison of instances has one algorithm, and so one colour.
  const keyed = varies(table, (line) => line.algorithm) ? panels : plots;
  const keys = curveEncodings(namesIn(keyed), legendWidth, plots.length > 0);
  const drawn = new Set(marks.flatMap(({ references }) => references.map(([mark]) => mark.reference)));
  const references = measure.references.filter(({ name }) => drawn.has(name));
  const common = { valueTitle: measure.title, height, strokeDash: dashEncoding(references, legendWidth) };

  const gutters = {
    plot: widest(valueLabels(marks), FONT_SIZE),
    comparison: widest(namesIn(comparisons), SMALL_FONT_SIZE),
  };
  const frames = panels.map((panel) => {
    const gutter = Math.ceil(panel.x ? gutters.plot : gutters.comparison) + TICK_ROOM;
    const plotWidth = Math.floor(cell - gutter - (panel.x ? TITLE_ROOM : 1));
    return { ...common, ...(keyed.includes(panel) ? keys : UNKEYED), gutter, width: plotWidth };
  });
  // vega turns a literal title into an expression, so titles travel as the value of a parameter.
  const titles = panels.map(({ title, facts }, i) => ({
    text: twoLines(title, TITLE_FONT_SIZE, frames[i].width),
    subtitle: wrap(facts, SMALL_FONT_SIZE, frames[i].width + 4),
  }));
  const titleAt = (i: number) => ({ text: { expr: `titles[${i}].text` }, subtitle: { expr: `titles[${i}].subtitle` } });
  const notes = notesOn(panels, measure, table);
  const spec = {
    $schema: SCHEMA,
    params: [{ name: 'titles', value: titles }],
    ...(notes.length > 0 && { title: { text: notes, ...FOOTNOTE } }),
    columns,
    spacing: SPACING,
    ...(plots.length > 0 && comparisons.length > 0 && { align: { row: 'each', column: 'none' } }),
    concat: panels.map((panel, i) => ({ title: titleAt(i), ...panelSpec(panel, marks[i], frames[i]) })),
    config: CONFIG,
  };
  return { spec, width };
}

const valueLabels = (marks: Marks[]): string[] =>
  marks.flatMap(({ placeAxis, valueAxis }) => (placeAxis ? valueAxis.ticks.map(({ label }) => label) : []));

/** Names are cut to fit, and numbered if they then look like an earlier one. */
function withShortNames(panels: Panel[], width: number): Panel[] {
  const labels = new Map<string, string>();
  const taken = new Set<string>();
  for (const { name } of panels.flatMap((panel) => panel.curves)) {
    if (labels.has(name)) continue;
    const short = fit(name, SMALL_FONT_SIZE, width);
    const label = taken.has(short) || short === '' ? `${short} #${labels.size + 1}` : short;
    labels.set(name, label);
    taken.add(label);
  }
  return panels.map((panel) => ({
    ...panel,
    curves: panel.curves.map(({ name, lines }) => ({ name: labels.get(name) as string, lines })),
  }));
}
