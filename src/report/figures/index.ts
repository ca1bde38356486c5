import type { Line, OutputFile, Tables } from '../tables.js';
import { figureOf } from './figure.js';
import { varies } from './lines.js';
import { FAILURE_RATE, type Measure, PULLS, REGRET } from './measures.js';
import { planPanels, type XColumn } from './panels.js';
import { renderFigure } from './render.js';
import { type ScalingPoint, scalingFigure } from './scaling.js';

/** Each figure as SVG, PDF and a Vega-Lite spec. The same tables give the same bytes. */
export async function drawFigures(
  { regret = [], pac = [] }: Tables,
  { x }: { x?: XColumn } = {},
): Promise<OutputFile[]> {
  const files: OutputFile[] = [];
  const draw = async (table: Line[], measures: Measure[]) => {
    const panels = planPanels(table, x);
    for (const measure of measures) files.push(...(await renderFigure(measure.name, figureOf(panels, measure, table))));
  };
  if (regret.length > 0) await draw(regret, [REGRET]);
  if (pac.length > 0) await draw(pac, varies(pac, (line) => line.algorithm) ? [FAILURE_RATE, PULLS] : [FAILURE_RATE]);
  return files;
}

export const drawScaling = (points: ScalingPoint[]): Promise<OutputFile[]> =>
  renderFigure('bench', scalingFigure(points));
