import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { readTable } from '../report/csv.js';
import { drawFigures } from '../report/figures/index.js';
import type { XColumn } from '../report/figures/panels.js';
import type { Tables } from '../report/tables.js';
import { OutputFolder } from '../store/output-folder.js';
import { figureNames } from './figures.js';

const NEEDED = ['instance', 'algorithm', 'log10_estimate', 'log10_ci_low', 'log10_ci_high'];

/** Redraws the figures of an output folder from its tables. */
export async function plot(path: string, x?: XColumn): Promise<OutputFolder> {
  const goals = (['regret', 'pac'] as const).filter((goal) => existsSync(join(path, `${goal}.csv`)));
  if (goals.length === 0)
    throw new InputError(`${path} has no regret.csv or pac.csv. Give the folder that a run wrote.`);
  const tables: Tables = {};
  for (const goal of goals) {
    const file = join(path, `${goal}.csv`);
    const lines = await readTable(file);
    const absent = [...NEEDED, goal === 'regret' ? 'T' : 'delta'].find((column) => lines[0] && !(column in lines[0]));
    if (absent) throw new InputError(`${file} has no column ${absent}. Run the scenario again to restore the table.`);
    tables[goal] = lines;
  }
  const folder = await OutputFolder.claim(path, figureNames(goals));
  for (const { name, content } of await drawFigures(tables, { x })) await folder.write(name, [content]);
  return folder;
}
