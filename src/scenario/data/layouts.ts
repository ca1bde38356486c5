import type { Arm, Categories, FamilyDefinition } from '../../rewards/family.js';
import { categoriesOf, meanFault, sum } from '../arms.js';
import { LIMITS, showLimit } from '../limits.js';
import { itemsOf, listOf, Mistake, onlyKey, type Path } from '../mistake.js';
import type { DataFile } from '../types.js';
import { badCell, type Column } from './cells.js';
import { refuseLookalikes } from './labels.js';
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

function checkRoom(arms: number, { line }: Row): void {
  if (arms < LIMITS.arms) return;
  const fix = 'Use group to split the file, or arm and reward if its rows are observations.';
  throw new DataMistake(line, `this row takes an instance past the limit of ${showLimit(LIMITS.arms)} arms. ${fix}`);
}

/** For files with a row per arm. A row gives one arm to each instance of its group. */
const rowPerArm = (armsOf: ArmsOfRow) => (): Collector => {
  let instances: Arm[][] | undefined;
  return {
    add(row, numbers, columns) {
      const arms = armsOf(row, numbers, columns);
      instances ??= arms.map(() => []);
      checkRoom(instances[0].length, row);
      for (let i = 0; i < arms.length; i++) instances[i].push(arms[i]);
    },
    finish: () => instances ?? [],
  };
};

/** The law that draws one of `rewards` at random. */
function resampled(rewards: number[]): Categories {
  const values: number[] = [];
  const counts: number[] = [];
  for (const reward of new Float64Array(rewards).sort()) {
    if (reward !== values.at(-1)) counts[values.push(reward) - 1] = 0;
    counts[values.length - 1]++;
  }
  return { values, probabilities: counts.map((count) => count / rewards.length) };
}

/** For files with a row per observation. */
const observations = (file: DataFile) => (): Collector => {
  const arms = new Map<string, { line: number; rewards: number[] }>();
  return {
    add(row, [reward], _columns, label) {
      const arm = arms.get(label);
      if (arm) return void arm.rewards.push(reward);
      checkRoom(arms.size, row);
      arms.set(label, { line: row.line, rewards: [reward] });
    },
    finish() {
      if (!file.verbatim) refuseLookalikes(arms, file.arm as string);
      return [Array.from(arms.values(), ({ rewards }) => resampled(rewards))];
    },
  };
};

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
  if (key === 'reward') return { numbers: named(key), ofCounts: false, collector: observations(file) };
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
