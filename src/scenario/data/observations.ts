import { total } from '../../math/logs.js';
import type { Categories, FamilyDefinition } from '../../rewards/family.js';
import { badCell } from './cells.js';
import { refuseLookalikes } from './labels.js';
import type { Layout } from './layouts.js';
import type { Table } from './table.js';

/** Many arms that were seen once or twice have the same law, and can share its lists. */
const FEW = 3;

/** The law that draws one of `rewards` at random. */
function resampled(rewards: number[]): Categories {
  const values: number[] = [];
  const counts: number[] = [];
  for (const reward of new Float64Array(rewards).sort()) {
    if (reward !== values.at(-1)) counts[values.push(reward) - 1] = 0;
    counts[values.length - 1]++;
  }
  return { values: values.slice(), probabilities: counts.map((count) => count / rewards.length) };
}

/** For files of single rewards. A group's items are pairs of an arm's number and a reward, which is NaN if missing. */
export function observations(named: Table['columns'], family: FamilyDefinition, verbatim = false): Layout {
  const { reward: columns, arm } = named;
  const labels: { label: string; line: number }[] = [];
  const numbers = new Map<string, number>();
  const missing = { byColumn: [] as number[], arms: 0 };
  const laws = new Map<string, Categories>();
  const lawOf = (rewards: number[]): Categories => {
    if (rewards.length > FEW || laws.size > 1e5) return resampled(rewards);
    if (!laws.has(rewards.join())) laws.set(rewards.join(), resampled(rewards));
    return { ...(laws.get(rewards.join()) as Categories) };
  };
  return {
    columns,
    cell: 'observation',
    missing,
    add(items, row, rewards, reader) {
      const label = arm[0] && reader.label(row, arm[0]);
      if (label && !numbers.has(label)) numbers.set(label, labels.push({ label, line: row.line }) - 1);
      rewards.forEach((reward, i) => {
        if (Number.isNaN(reward)) missing.byColumn[columns[i].index] = (missing.byColumn[columns[i].index] ?? 0) + 1;
        else if (family.means && reward !== 0 && reward !== 1)
          throw badCell(row, columns[i], 'a bernoulli reward is 0 or 1. For other rewards, set family: categorical.');
        items.push(numbers.get(label) ?? i, reward);
      });
    },
    finish(items: number[]) {
      const arms = new Map<number, number[]>();
      for (let i = 0; i < items.length; i += 2) {
        if (!arms.has(items[i])) arms.set(items[i], []);
        if (!Number.isNaN(items[i + 1])) arms.get(items[i])?.push(items[i + 1]);
      }
      const found = arm[0] && !verbatim && [...arms.keys()].map((number) => labels[number]);
      if (found) refuseLookalikes(found, arm[0].name);
      const observed = [...arms.values()].filter((rewards) => rewards.length > 0);
      missing.arms += arms.size - observed.length;
      return [observed.map((rewards) => (family.means ? total(rewards) / rewards.length : lawOf(rewards)))];
    },
  };
}
