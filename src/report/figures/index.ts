import { GOALS, type OutputFile, type Tables } from '../tables.js';
import { figureOf } from './figure.js';
import { figuresOf } from './measures.js';
import { planPanels, type XColumn } from './panels.js';
import { renderFigure } from './render.js';
import { type ScalingPoint, scalingFigure } from './scaling.js';

export interface Choices {
  x?: XColumn;
  /** A further column to draw, from each table that has numbers in it. */
  y?: string;
}

/** Each figure as SVG, PDF and a Vega-Lite spec. The same tables give the same bytes. */
export async function drawFigures(tables: Tables, { x, y }: Choices = {}): Promise<OutputFile[]> {
  const files: OutputFile[] = [];
  for (const goal of GOALS) {
    for (const { measure, lines } of figuresOf(goal, tables, y)) {
      const figure = figureOf(planPanels(lines, measure.along, x), measure, lines);
      files.push(...(await renderFigure(measure.name, figure)));
    }
  }
  return files;
}

export const drawScaling = (points: ScalingPoint[]): Promise<OutputFile[]> =>
  renderFigure('bench', scalingFigure(points));
