import { basename } from 'node:path';
import { builtIn } from '../algorithms/load.js';
import { algorithmsOf, type Goal } from '../experiment/experiment.js';
import type { OutputFile, Tables } from '../report/tables.js';
import { VERSION } from '../version.js';
import type { Job } from './job.js';

const FIGURES: Record<Goal, string[]> = { regret: ['regret'], pac: ['pac', 'pulls'] };

export const figureNames = (goals: Goal[]): string[] =>
  goals.flatMap((goal) => FIGURES[goal]).flatMap((name) => [`${name}.svg`, `${name}.pdf`, `${name}.vl.json`]);

/** The figures, and the page that shows them. */
export async function illustrate({ title, experiment }: Job, tables: Tables): Promise<OutputFile[]> {
  const [{ drawFigures }, { renderReport }] = await Promise.all([
    import('../report/figures/index.js'),
    import('../report/page/index.js'),
  ]);
  const figures = await drawFigures(tables);
  const algorithms = algorithmsOf(experiment).map((spec) => ({
    label: spec.label,
    name: spec.module ? '' : spec.name,
    about: spec.module ? `Your own algorithm, from ${basename(spec.module.path)}` : builtIn(spec)?.about,
  }));
  const { seed, sizing } = experiment;
  return [...figures, renderReport(tables, figures, { title, seed, sizing, version: VERSION, algorithms })];
}
