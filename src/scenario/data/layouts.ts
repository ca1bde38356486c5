import type { Arm, FamilyDefinition } from '../../rewards/family.js';
import { categoriesOf, meanFault, sum } from '../arms.js';
import { itemsOf, listOf, Mistake, onlyKey, type Path } from '../mistake.js';
import type { DataFile } from '../types.js';
import { badCell, type Column } from './cells.js';
import { DataMistake, type Row } from './rows.js';
import type { WantedColumn } from './table.js';

/** Gathers the rows of one group. */
export interface Collector {
  /** `numbers` holds the row's values of `columns`, and `arm` its label in the `arm` column, if there is one. */
  add(row: Row, numbers: number[], columns: Column[], arm: string): void;
  /** The arms of each instance that the group makes. */
  finish(): Arm[][];
}

/** One of the ways in which a file can describe arms. */
export interface Layout {
  numbers: WantedColumn[];
  ofCounts: boolean;
  collector(): Collector;
}

type ArmsOfRow = (row: Row, numbers: number[], columns: Column[]) => Arm[];

/** For files with a row per arm. A row gives one arm to each instance of its group. */
const rowPerArm = (armsOf: ArmsOfRow) => (): Collector => {
  const instances: Arm[][] = [];
  return {
    add(row, numbers, columns) {
      armsOf(row, numbers, columns).forEach((arm, i) => {
        instances[i] ??= [];
        instances[i].push(arm);
      });
    },
    finish: () => instances,
  };
};

function observations(): Collector {
  const arms = new Map<string, Map<number, number>>();
  return {
    add(_row, [reward], _columns, arm) {
      const tally = arms.get(arm) ?? new Map<number, number>();
      arms.set(arm, tally.set(reward, (tally.get(reward) ?? 0) + 1));
    },
    finish: () => [Array.from(arms.values(), (tally) => categoriesOf([...tally.keys()], [...tally.values()]))],
  };
}

const means =
  (family: FamilyDefinition): ArmsOfRow =>
  (row, numbers, columns) =>
    numbers.map((mean, i) => {
      const fault = meanFault(family, mean);
      if (fault) throw badCell(row, columns[i], fault);
      return mean;
    });

const ratios =
  (family: FamilyDefinition): ArmsOfRow =>
  (row, [trials, ...counts], [column]) => {
    const successes = sum(counts);
    if (trials === 0) throw badCell(row, column, 'an arm without trials has no mean. Remove the row.');
    if (successes > trials)
      throw badCell(row, column, `it must be at least the ${successes} successes. Check the columns.`);
    const fault = meanFault(family, successes / trials);
    if (fault) throw new DataMistake(row.line, `the mean is ${successes}/${trials}; ${fault}`);
    return [successes / trials];
  };

const ratings =
  (values: number[]): ArmsOfRow =>
  (row, counts) => {
    if (sum(counts) === 0)
      throw new DataMistake(row.line, 'every count is 0, so this arm has no rewards. Remove the row.');
    return [categoriesOf(values, counts)];
  };

const KEYS_FOR_MEANS = ['mean', 'successes', 'trials'] as const;
const KEYS_FOR_CATEGORIES = ['counts', 'reward', 'arm'] as const;

export function layoutOf(file: DataFile, family: FamilyDefinition, path: Path): Layout {
  const [[single, paired, partner], foreign] = family.means
    ? [KEYS_FOR_MEANS, KEYS_FOR_CATEGORIES]
    : [KEYS_FOR_CATEGORIES, KEYS_FOR_MEANS];
  const stray = foreign.find((key) => file[key] !== undefined);
  if (stray) {
    const fix = listOf([single, `${paired} with ${partner}`]);
    throw new Mistake([...path, stray], `does not apply to the ${family.name} family. Use ${fix}, or another family.`);
  }
  const key = onlyKey(file, [single, paired], path);
  if (key === single) onlyKey(file, [single, partner], path);
  else if (!file[partner]) throw new Mistake([...path, partner], `is missing; ${paired} needs it. Name its column.`);

  const named = (name: 'mean' | 'successes' | 'trials' | 'reward') =>
    itemsOf<string>(file[name] ?? [], [...path, name]);
  if (key === 'mean') return { numbers: named(key), ofCounts: false, collector: rowPerArm(means(family)) };
  if (key === 'reward') return { numbers: named(key), ofCounts: false, collector: observations };
  if (key === 'successes') {
    return { numbers: [...named('trials'), ...named(key)], ofCounts: true, collector: rowPerArm(ratios(family)) };
  }
  const counts = Object.entries(file.counts ?? {});
  if (counts.length < 2) throw new Mistake([...path, key], 'needs at least two columns, such as { bad: 0, good: 1 }.');
  return {
    numbers: counts.map(([name]) => [name, [...path, key, name]]),
    ofCounts: true,
    collector: rowPerArm(ratings(counts.map(([, value]) => value))),
  };
}
