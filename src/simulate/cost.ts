import { type AnyAlgorithm, isEqualAllocation } from '../algorithms/algorithm.js';
import { builtIn } from '../algorithms/load.js';
import { instanceCount, mostArms, type Row } from '../experiment/experiment.js';
import { settingOf } from '../experiment/setting.js';
import type { Categories } from '../rewards/family.js';
import { definitionOf } from '../rewards/index.js';
import { WIDEST_LATTICE } from '../rewards/lattice-law.js';
import { callCost } from './adaptive.js';
import { plainMethod } from './choose.js';
import { armWork } from './plain.js';

/** The default cap on a row that is sized by precision, in units of about a nanosecond of one thread. */
export const ROW_CAP = 5e9;

/** The work of one replicate, from the scenario alone. A user's module counts as adaptive. */
export function roughReplicateWork(row: Row): number {
  const algorithm = builtIn(row.algorithm);
  const arms = mostArms(row.source);
  const family = definitionOf(row.source.family);
  if (!(algorithm && isEqualAllocation(algorithm))) return callCost(algorithm, arms) * (row.budget || 1e3 * arms);
  const n = algorithm.pullsPerArm(settingOf(row, arms), row.algorithm.options);
  return arms * armWork(plainMethod(row.experiment.method, family), family, n, arms);
}

/** The work of setting up one instance and playing it `replicates` times. */
export const roughInstanceWork = (row: Row, replicates: number): number =>
  100 * mostArms(row.source) + replicates * roughReplicateWork(row);

/** The work of a row with fixed replicates, or the most that one sized by precision may take. */
export function mostWork(row: Row): number {
  const { sizing } = row.experiment;
  const instances = instanceCount(row.source);
  const replicates = 'replicates' in sizing ? sizing.replicates : sizing.maxReplicates;
  if (replicates !== undefined) return instances * roughInstanceWork(row, replicates);
  return Math.max(ROW_CAP * (instances > 1 ? 3 : 1), instances * roughInstanceWork(row, 2));
}

export const NO_EXACT = {
  adaptive: 'only algorithms that pull all arms equally have exact values',
  law: 'a sum of these rewards has no law that is practical to compute',
  costly: 'with so many instances it would cost far more than the simulation',
};

function latticeWork({ source: { instances } }: Row, n: number): number {
  let work = 0;
  for (const { values } of (instances.kind === 'listed' ? instances.arms.flat() : []) as Categories[]) {
    const width = n * (values[values.length - 1] - values[0]);
    work += values.every(Number.isInteger) && width <= WIDEST_LATTICE ? 3 * width * width + 1e4 : Infinity;
  }
  return work;
}

/** Why a row that asks for exact values gets none. `n` is the most pulls of an arm in any of its instances. */
export function whyNoExact(row: Row, algorithm: AnyAlgorithm, n: number): keyof typeof NO_EXACT | undefined {
  const { offers } = definitionOf(row.source.family);
  const instances = instanceCount(row.source);
  if (!isEqualAllocation(algorithm)) return 'adaptive';
  if (!offers.includes('exact')) return 'law';
  const work = offers.includes('conditional') ? 8000 * instances * mostArms(row.source) : latticeWork(row, n);
  if (instances === 1) return work === Infinity || (!offers.includes('conditional') && work > 2e10) ? 'law' : undefined;
  if (work === Infinity) return 'law';
  const simulation = 'replicates' in row.experiment.sizing ? mostWork(row) : 0;
  return work > Math.max(8e9, 10 * simulation) ? 'costly' : undefined;
}
