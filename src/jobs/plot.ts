import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { readTable } from '../report/csv.js';
import { checkTable } from '../report/figures/check.js';
import { drawFigures } from '../report/figures/index.js';
import { canPlotAgainst, type XColumn } from '../report/figures/panels.js';
import { REPORT, renderReport } from '../report/page/index.js';
import { provenanceIn } from '../report/page/provenance.js';
import type { Tables } from '../report/tables.js';
import { OutputFolder } from '../store/output-folder.js';
import { figureNames } from './figures.js';

/** Redraws the figures of an output folder from its tables, and its report if it has one. */
export async function plot(path: string, x?: XColumn): Promise<OutputFolder> {
  const goals = (['regret', 'pac'] as const).filter((goal) => existsSync(join(path, `${goal}.csv`)));
  if (goals.length === 0)
    throw new InputError(`${path} has no regret.csv or pac.csv. Give the folder that a run wrote.`);
  const tables: Tables = {};
  const notes: string[] = [];
  for (const goal of goals) {
    const file = join(path, `${goal}.csv`);
    const lines = await readTable(file);
    checkTable(goal, lines, file);
    if (lines.length === 0) notes.push(`${file} has no rows, and so no figure.`);
    else if (x && !canPlotAgainst(lines, x)) notes.push(`${file} has no sweep over ${x}, and keeps its usual x axis.`);
    tables[goal] = lines;
  }
  if (goals.every((goal) => tables[goal]?.length === 0))
    throw new InputError(`The tables in ${path} have no rows to draw. Finish the run, or run the scenario again.`);

  const page = await readFile(join(path, REPORT), 'utf8').catch(() => undefined);
  const provenance = page && provenanceIn(page);
  if (page !== undefined && !provenance)
    notes.push(`${REPORT} is not as bestarm wrote it, and keeps its old figures. Run the scenario again to renew it.`);
  const folder = await OutputFolder.claim(path, [...figureNames(goals), ...(provenance ? [REPORT] : [])]);
  folder.notes.push(...notes);
  const figures = await drawFigures(tables, { x });
  const files = provenance ? [...figures, renderReport(tables, figures, provenance)] : figures;
  for (const { name, content } of files) await folder.write(name, [content]);
  await folder.removeStale(figureNames(goals));
  return folder;
}
