import type { Line } from '../tables.js';
import { ARM } from './dimensions.js';
import { curveEncodings, dashEncoding, EXACT, UNSEEN } from './encodings.js';
import { fit, twoLines, widest, wrap } from './font.js';
import { algorithmOf, varies } from './lines.js';
import { type Area, type Marks, marksOf, scaleOf } from './marks.js';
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
/** In a comparison: the longest name, the height of a row, and what the last label may overhang. */
const NAME_ROOM = 125;
const ROW_HEIGHT = 13;
const END_ROOM = 3;
const UNKEYED = { color: { value: colourAt(0) }, shape: { value: 'circle' } };
const FOOTNOTE = { orient: 'bottom', anchor: 'start', frame: 'bounds', fontSize: SMALL_FONT_SIZE, color: NEUTRAL };

const namesIn = (panels: Panel[]): string[] => [
  ...new Set(panels.flatMap(({ curves }) => curves.map(({ name }) => name))),
];

/** One panel fills a paper's column, and more fill the width of the page. */
function gridFor(panels: Panel[]) {
  const count = panels.length;
  const width = count === 1 ? COLUMN_WIDTH : PAGE_WIDTH;
  // Comparisons of the same names need them only once a row.
  const sharesNames = count > 1 && panels.every((panel) => !panel.x && `${namesIn([panel])}` === `${namesIn(panels)}`);
  const roomy = count === 2 || count === 4 || panels.some(({ x }) => !x || x === ARM);
  const columns = sharesNames ? Math.ceil(count / Math.ceil(count / 4)) : count === 1 ? 1 : roomy ? 2 : 3;
  const cell = (width - 2 * PADDING - SPACING * (columns - 1)) / columns;
  return { columns, width, cell, sharesNames, height: Math.round(cell * (columns === 3 ? 0.76 : 0.58)) };
}

export function figureOf(planned: Panel[], measure: Measure, table: Line[]): Figure {
  const { columns, width, cell, sharesNames, height } = gridFor(planned);
  const legendWidth = width - AXIS_ROOM;
  const panels = withShortNames(planned, planned.every((panel) => panel.x) ? legendWidth - 15 : NAME_ROOM);
  const [plots, comparisons] = [panels.filter((panel) => panel.x), panels.filter((panel) => !panel.x)];
  const nameGutter = Math.ceil(widest(namesIn(comparisons), SMALL_FONT_SIZE)) + TICK_ROOM;
  const areaOf = ({ x, curves }: Panel, gutter: number): Area =>
    x
      ? { width: Math.floor(cell - gutter - TITLE_ROOM), height }
      : {
          width: Math.floor(cell - nameGutter / (sharesNames ? columns : 1) - END_ROOM),
          height: ROW_HEIGHT * Math.max(2, curves.length),
        };
  const scale = scaleOf(panels, measure);
  const marks = panels.map((panel) => marksOf(panel, measure, scale, areaOf(panel, AXIS_ROOM)));
  const plotGutter = Math.ceil(widest(valueLabels(marks), FONT_SIZE)) + TICK_ROOM;

  // A comparison of instances has one algorithm, and so one colour.
  const keyed = varies(table, algorithmOf) ? panels : plots;
  const markerAt = measure.along === 'arms' ? () => 'square' : undefined;
  const keys = curveEncodings(namesIn(keyed), legendWidth, plots.length > 0, markerAt);
  const drawn = new Set(
    marks.flatMap(({ references, exact, zeros }) => [...references, exact, zeros].map(([mark]) => mark?.reference)),
  );
  const strokeDash = dashEncoding(
    [EXACT, ...measure.references, UNSEEN].filter(({ name }) => drawn.has(name)),
    columns === 1 ? Math.min(legendWidth, width - nameGutter) : legendWidth,
  );
  const frames = panels.map((panel, i) => {
    const gutter = panel.x ? plotGutter : sharesNames && i % columns > 0 ? 0 : nameGutter;
    const style = keyed.includes(panel) ? keys : UNKEYED;
    return { measure, scale, strokeDash, gutter, ...style, ...areaOf(panel, gutter) };
  });

  const { subtitles, common } = subtitlesOf(panels, frames);
  const depth = Math.max(...subtitles.map(({ length }) => length));
  // vega turns a literal title into an expression, so titles travel as the value of a parameter.
  const titles = panels.map(({ title }, i) => ({
    text: twoLines(title, TITLE_FONT_SIZE, frames[i].width),
    subtitle: Array.from({ length: depth }, (_, line) => subtitles[i][line] ?? ''),
    value: `${fit(measure.title, FONT_SIZE, NAME_ROOM)}${marks[i].valueAxis.compressed ? ' (compressed)' : ''}`,
  }));
  const titleAt = (i: number, part: string) => ({ expr: `titles[${i}].${part}` });
  const notes = [...common, ...notesOn(panels, marks, measure, scale, table)].flatMap((note) =>
    wrap(note.split(' '), SMALL_FONT_SIZE, legendWidth, ' '),
  );
  const spec = {
    $schema: SCHEMA,
    params: [{ name: 'titles', value: titles }],
    ...(notes.length > 0 && { title: { text: notes, ...FOOTNOTE } }),
    columns,
    spacing: SPACING,
    align: { row: 'each', column: plots.length > 0 && comparisons.length > 0 ? 'none' : 'each' },
    concat: panels.map((panel, i) => ({
      title: { text: titleAt(i, 'text'), subtitle: titleAt(i, 'subtitle') },
      ...panelSpec(panel, marks[i], frames[i], titleAt(i, 'value')),
    })),
    config: CONFIG,
  };
  return { spec, width };
}

/** Each panel's facts. Where some would not fit on a line, those that all panels share go to a footnote. */
function subtitlesOf(panels: Panel[], areas: Area[]): { subtitles: string[][]; common: string[] } {
  const without = (left: string[]) =>
    panels.map(({ facts }, i) =>
      wrap(
        facts.filter((fact) => !left.includes(fact)),
        SMALL_FONT_SIZE,
        areas[i].width + 4,
      ),
    );
  const isCrowded = panels.length > 1 && without([]).some(({ length }) => length > 1);
  const shared = isCrowded ? panels[0].facts.filter((fact) => panels.every(({ facts }) => facts.includes(fact))) : [];
  return { subtitles: without(shared), common: shared.length > 0 ? [`All panels: ${shared.join(', ')}.`] : [] };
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
