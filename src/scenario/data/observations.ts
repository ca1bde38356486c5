import type { Arm, Categories, FamilyDefinition } from '../../rewards/family.js';
import { sum } from '../arms.js';
import { badCell, type CellReader, type Column } from './cells.js';
import { refuseLookalikes } from './labels.js';
import type { Layout } from './layouts.js';
import type { Row } from './rows.js';
import type { Table } from './table.js';

/** The law that draws one of `rewards` at random. */
function resampled(rewards: number[]): Categories {
  const values: number[] = [];
  const counts: number[] = [];
  for (const reward of new Float64Array(rewards).sort()) {
    if (reward !== values.at(-1)) counts[values.push(reward) - 1] = 0;
    counts[values.length - 1]++;
  }
  // A copy has none of the spare room of a list that has grown.
  return { values: values.slice(), probabilities: counts.map((count) => count / rewards.length) };
}

/** For files of single rewards. A group's items are pairs of an arm's number and a reward, which is NaN if missing. */
export class Observations implements Layout<number> {
  readonly cell = 'observation';
  readonly columns: Column[];
  /** The missing cells, by the index of their column. */
  readonly skipped: number[] = [];
  emptyArms = 0;
  private readonly arm: Column | undefined;
  private readonly numbers = new Map<string, number>();
  private readonly labels: { label: string; line: number }[] = [];

  constructor(
    { reward, arm }: Table['columns'],
    private readonly family: FamilyDefinition,
    private readonly verbatim = false,
  ) {
    [this.columns, this.arm] = [reward, arm[0]];
  }

  add(items: number[], row: Row, rewards: number[], reader: CellReader): void {
    const label = this.arm && reader.label(row, this.arm);
    if (label && !this.numbers.has(label)) this.numbers.set(label, this.labels.push({ label, line: row.line }) - 1);
    rewards.forEach((reward, i) => {
      const column = this.columns[i];
      if (Number.isNaN(reward)) this.skipped[column.index] = (this.skipped[column.index] ?? 0) + 1;
      else if (this.family.means && reward !== 0 && reward !== 1)
        throw badCell(row, column, 'a bernoulli reward is 0 or 1. For other rewards, set family: categorical.');
      items.push(label ? (this.numbers.get(label) as number) : i, reward);
    });
  }

  finish(items: number[]): Arm[][] {
    const arms = new Map<number, number[]>();
    for (let i = 0; i < items.length; i += 2) {
      if (!arms.has(items[i])) arms.set(items[i], []);
      if (!Number.isNaN(items[i + 1])) arms.get(items[i])?.push(items[i + 1]);
    }
    if (this.arm && !this.verbatim)
      refuseLookalikes(
        [...arms.keys()].map((arm) => this.labels[arm]),
        this.arm.name,
      );
    const observed = [...arms.values()].filter((rewards) => rewards.length > 0);
    this.emptyArms += arms.size - observed.length;
    return [observed.map((rewards) => (this.family.means ? sum(rewards) / rewards.length : resampled(rewards)))];
  }
}
