import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { suggestion } from '../scenario/mistake.js';
import { readTable } from './csv.js';
import { checkTable } from './figures/check.js';
import { GOALS, type Tables } from './tables.js';

/** The checked tables of an output folder, of which at least one has rows. */
export async function readTables(path: string, { withArms = false } = {}): Promise<Tables> {
  const goals = GOALS.filter((goal) => existsSync(join(path, `${goal}.csv`)));
  if (goals.length === 0)
    throw new InputError(`${path} has no regret.csv or pac.csv. Give the folder that a run wrote.`);
  const tables: Tables = {};
  for (const goal of goals) {
    for (const perArm of [false, true]) {
      const file = join(path, `${goal}${perArm ? '-arms' : ''}.csv`);
      if (perArm && !(withArms && existsSync(file))) continue;
      const lines = await readTable(file);
      checkTable(goal, lines, file, perArm);
      tables[perArm ? (`${goal}Arms` as const) : goal] = lines;
    }
  }
  if (goals.every((goal) => tables[goal]?.length === 0))
    throw new InputError(`The tables in ${path} have no rows to draw. Finish the run, or run the scenario again.`);
  return tables;
}

/** The end of a message about a column that is not among those that would do. */
export const otherColumns = (column: string, known: string[]): string =>
  suggestion(column, known) || ` Choose from ${known.join(', ')}.`;
