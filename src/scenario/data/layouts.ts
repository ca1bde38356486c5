import { total } from '../../math/logs.js';
import type { Arm, FamilyDefinition } from '../../rewards/family.js';
import { categoriesOf, meanFault } from '../arms.js';
import { listOf, Mistake, onlyKey, type Path } from '../mistake.js';
import type { CheckedFile } from '../types.js';
import { badCell, type CellReader, type Column } from './cells.js';
import { DataMistake, type Row } from './rows.js';
import type { Table } from './table.js';

/** One of the ways in which a file can describe arms. Until all is read, a group is one flat list of items. */
export interface Layout {
  /** The columns of numbers, and how their cells are read. */
  columns: Column[];
  cell: 'number' | 'count' | 'observation';
  /** Counts of the cells that were skipped, and of the arms that had no others. */
  missing?: { byColumn: number[]; arms: number };
  add(items: Arm[], row: Row, numbers: number[], reader: CellReader): void;
  /** The arms of each instance that a group makes. Without it, the items are the arms of one. */
  finish?(items: Arm[]): Arm[][];
}

/** A row gives one arm to each instance of its group. */
export const means = ({ mean: columns }: Table['columns'], family: FamilyDefinition): Layout => ({
  columns,
  cell: 'number',
  add(arms, row, numbers) {
    numbers.forEach((mean, i) => {
      const fault = meanFault(family, mean);
      if (fault) throw badCell(row, columns[i], fault);
      arms.push(mean);
    });
  },
  finish: (arms) =>
    columns.map((_, i) => Array.from({ length: arms.length / columns.length }, (_, j) => arms[j * columns.length + i])),
});

export const ratios = ({ trials: [column], successes }: Table['columns'], family: FamilyDefinition): Layout => ({
  columns: [column, ...successes],
  cell: 'count',
  add(arms, row, [trials, ...counts]) {
    const won = total(counts);
    if (trials === 0) throw badCell(row, column, 'an arm without trials has no mean. Remove the row.');
    if (won > trials) throw badCell(row, column, `it must be at least the ${won} successes. Check the columns.`);
    const fault = meanFault(family, won / trials);
    if (fault) throw new DataMistake(row.line, `the mean is ${won}/${trials}; ${fault}`);
    arms.push(won / trials);
  },
});

export const ratings = ({ counts: columns }: Table['columns'], values: number[]): Layout => ({
  columns,
  cell: 'count',
  add(arms, { line }, counts) {
    if (total(counts) === 0)
      throw new DataMistake(line, 'every count is 0, so this arm has no rewards. Remove the row.');
    arms.push(categoriesOf(values, counts));
  },
});

const KEYS = ['mean', 'successes', 'counts', 'reward'] as const;

/** Refuses keys that describe no layout, or none for this family. */
export function checkLayout(file: CheckedFile, family: FamilyDefinition, path: Path): void {
  const own: (typeof KEYS)[number][] = family.means ? ['mean', 'successes'] : ['counts'];
  if (!family.means || family.name === 'bernoulli') own.push('reward');
  const stray = KEYS.find((key) => file[key] && !own.includes(key));
  const fix = `Use ${listOf(own)}, or another family.`;
  if (stray) throw new Mistake([...path, stray], `does not apply to the ${family.name} family. ${fix}`);
  const key = onlyKey(file, own, path);
  if (key !== 'successes') onlyKey(file, [key, 'trials'], path);
  if (key !== 'reward') onlyKey(file, [key, 'arm'], path);
  const partner = key === 'successes' ? 'trials' : typeof file.reward === 'string' && 'arm';
  if (partner && !file[partner]) throw new Mistake([...path, partner], `is missing; ${key} needs it. Name its column.`);
  if (file.counts && Object.keys(file.counts).length < 2)
    throw new Mistake([...path, key], 'needs at least two columns, such as { bad: 0, good: 1 }.');
}
