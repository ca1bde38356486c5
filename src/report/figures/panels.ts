import { plural } from '../summary.js';
import type { Line } from '../tables.js';
import { ARM, ARMS, countValues, type Dimension, describeSetting, dimensionsOf, GAP } from './dimensions.js';
import { familyName } from './format.js';
import { algorithmOf, distinct, groupBy, isSearched, isWorstGap, numberIn, thin, varies } from './lines.js';

const MAX_PANELS = 12;
const MAX_ALGORITHMS = 10;
const MAX_SWEPT_CURVES = 6;
const MAX_COMPARED = 30;
const MAX_ARMS = 12;
const MAX_POINTS_PER_CURVE = 50;
const MAX_POINTS = 1200;

const X_COLUMNS = { min_gap: GAP, k: ARMS };
export type XColumn = keyof typeof X_COLUMNS;

/** What runs along a panel: a swept setting where there is one, the names being compared, or the arms. */
export type Along = 'sweep' | 'names' | 'arms';

export interface Curve {
  name: string;
  lines: Line[];
}

export interface Panel {
  title: string;
  /** The family and the settings that stay fixed. */
  facts: string[];
  /** Without an x axis, each curve is one point, and the panel compares them by name. */
  x?: Dimension;
  curves: Curve[];
}

/** How the rows of one instance are laid out. Each part becomes a panel. */
interface Layout {
  title: string;
  x?: Dimension;
  colour?: Dimension;
  /** The settings that are fixed within each part. */
  stated: Dimension[];
  parts: Line[][];
}

/** Arranges a table's rows into a bounded number of panels, curves and points. */
export function planPanels(lines: Line[], along: Along, xColumn?: XColumn): Panel[] {
  const wanted = along === 'sweep' && xColumn ? X_COLUMNS[xColumn] : undefined;
  const instances = groupBy(lines, (line) => line.instance);
  if (wanted && !instances.some((rows) => settingsOf(rows).includes(wanted) && varies(rows, wanted.key))) {
    // No instance sweeps the column, so the curves run across the instances.
    const placed = lines.filter((line) => wanted.position(line) >= 0 && (wanted === ARMS || !isWorstGap(line)));
    const families = groupBy(placed, (line) => line.family);
    if (families.some((rows) => varies(rows, wanted.key))) {
      return thinPoints(panelsOf(families.map((rows) => layOut(rows, along, wanted, true))));
    }
  }
  const alone =
    along === 'arms' || varies(lines, algorithmOf) ? [] : instances.filter((rows) => rows.length === 1).flat();
  const comparison = alone.length > 1 ? [compareInstances(alone)] : [];
  const others = comparison.length > 0 ? instances.filter((rows) => rows.length > 1) : instances;
  const room = MAX_PANELS - comparison.length;
  const shown = others.slice(0, room);
  const compared = along === 'sweep' && !wanted && varies(lines, algorithmOf) && isMostlyUnswept(shown);
  const layouts = shown.map((rows) => layOut(rows, compared ? 'names' : along, wanted));
  return thinPoints([...comparison, ...panelsOf(layouts, room)]);
}

export const canPlotAgainst = (lines: Line[], xColumn: XColumn): boolean =>
  lines.length > 0 && planPanels(lines, 'sweep', xColumn).some(({ x }) => x === X_COLUMNS[xColumn]);

/** Among instances of one setting each, an instance with two reads better as two more comparisons than as a curve. */
function isMostlyUnswept(instances: Line[][]): boolean {
  const settings = instances.map((rows) => rows.length / distinct(rows, algorithmOf).length);
  const total = settings.reduce((sum, count) => sum + count, 0);
  return settings.includes(1) && settings.every((count) => count <= 2) && total <= MAX_PANELS;
}

/** An entry sets its gap only with `gap`. The least gap of a drawn or searched instance is an outcome. */
const settingsOf = (lines: Line[]): Dimension[] => dimensionsOf(lines).filter((d) => d !== GAP || lines[0].gap);

function layOut(lines: Line[], along: Along, wanted?: Dimension, pooled = false): Layout {
  // Across instances, k and the gap belong to each instance and are not swept one against the other.
  const settings = pooled
    ? dimensionsOf(lines).filter((d) => d === wanted || (d !== ARMS && d !== GAP))
    : settingsOf(lines);
  const swept = settings.filter((d) => varies(lines, d.key));
  const sweep = swept.find((d) => d === wanted) ?? swept.find((d) => d === settings[0]) ?? longest(swept, lines);
  const x = { sweep, names: undefined, arms: ARM }[along];
  const rest = swept.filter((d) => d !== x);
  // A worst-gap curve comes with its own upper and lower bounds, which fill a panel.
  const crowded = varies(lines, algorithmOf) || ('T' in lines[0] && isWorstGap(lines[0]));
  const colour = crowded ? undefined : longest(x === ARM ? rest.filter((d) => d === settings[0]) : rest, lines);
  const split = rest.filter((d) => d !== colour);
  return {
    title: varies(lines, (line) => line.instance) ? 'All instances' : lines[0].instance,
    x,
    colour,
    stated: settings.filter((d) => d !== x && d !== colour),
    parts: split.length > 0 ? groupBy(lines, (line) => split.map((d) => d.key(line)).join()) : [lines],
  };
}

function longest(dimensions: Dimension[], lines: Line[]): Dimension | undefined {
  if (dimensions.length < 2) return dimensions[0];
  const counts = dimensions.map((dimension) => countValues(lines, dimension));
  return dimensions[counts.indexOf(Math.max(...counts))];
}

/** Panels are dealt out in turn, so that one large sweep does not crowd out the other instances. */
function panelsOf(layouts: Layout[], room = MAX_PANELS): Panel[] {
  const shares = layouts.map(() => 0);
  let left = room;
  for (let turn = 0; turn < room; turn++) {
    for (const [i, { parts }] of layouts.entries()) {
      if (left === 0 || turn >= parts.length) continue;
      shares[i]++;
      left--;
    }
  }
  return layouts.flatMap((layout, i) => thin(layout.parts, shares[i]).map((lines) => panelOf(layout, lines)));
}

function panelOf({ title, x, colour, stated }: Layout, part: Line[]): Panel {
  const lines = x === ARM ? mostPulled(part) : part;
  const [first] = lines;
  const groups = colour
    ? thin(groupBy(lines, colour.key), MAX_SWEPT_CURVES)
    : groupBy(lines, algorithmOf).slice(0, x ? MAX_ALGORITHMS : MAX_COMPARED);
  const averaged = Number(first.instances) > 1 && !varies(lines, (line) => line.instances);
  const family = familyName(first.family ?? '');
  const subject = averaged ? plural(Number(first.instances), `${family} instance`) : family;
  const settings = stated.filter((d) => d.key(first)).map((d) => describeSetting(d, first));
  return {
    title,
    facts: [colour ? first.algorithm : '', subject, ...settings, lines.every(isSearched) ? 'worst found' : ''].filter(
      Boolean,
    ),
    x,
    curves: groups.map((rows) => ({
      name: colour ? describeSetting(colour, rows[0]) : rows[0].algorithm,
      lines: x ? sortAlong(x, rows) : rows.slice(0, 1),
    })),
  };
}

function mostPulled(lines: Line[]): Line[] {
  const byShare = lines.toSorted((a, b) => numberIn(b.share) - numberIn(a.share));
  const arms = new Set(distinct(byShare, ARM.key).slice(0, MAX_ARMS));
  return lines.filter((line) => arms.has(ARM.key(line)));
}

function sortAlong(x: Dimension, lines: Line[]): Line[] {
  const positions = lines.map(x.position);
  const order = positions.map((_, i) => i).filter((i) => Number.isFinite(positions[i]));
  return order.sort((a, b) => positions[a] - positions[b]).map((i) => lines[i]);
}

function compareInstances(lines: Line[]): Panel {
  const shared = dimensionsOf(lines).filter((d) => d !== GAP && d.key(lines[0]) && !varies(lines, d.key));
  const nameOf = (line: Line) => {
    const [budget] = dimensionsOf([line]);
    return shared.includes(budget) ? line.instance : `${line.instance}, ${describeSetting(budget, line)}`;
  };
  return {
    title: lines[0].algorithm,
    facts: shared.map((d) => describeSetting(d, lines[0])),
    curves: lines.slice(0, MAX_COMPARED).map((line) => ({ name: nameOf(line), lines: [line] })),
  };
}

function thinPoints(panels: Panel[]): Panel[] {
  const curveCount = panels.flatMap((panel) => panel.curves).length;
  const limit = Math.min(MAX_POINTS_PER_CURVE, Math.floor(MAX_POINTS / curveCount));
  return panels.map((panel) => ({
    ...panel,
    curves: panel.curves.map(({ name, lines }) => ({ name, lines: panel.x === ARM ? lines : thin(lines, limit) })),
  }));
}
