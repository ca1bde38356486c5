import {
  type Adaptive,
  type AnyAlgorithm,
  isCombination,
  isEqualAllocation,
  type Setting,
} from '../algorithms/algorithm.js';
import { builtIn } from '../algorithms/assemble.js';
import { instanceCount, mostArms, type Row } from '../experiment/experiment.js';
import { createInstance, type Instance } from '../experiment/instance.js';
import { addedCount } from '../experiment/law.js';
import { settingOf } from '../experiment/setting.js';
import { clamp, square } from '../math/logs.js';
import type { Categories, FamilyDefinition } from '../rewards/family.js';
import { definitionOf, familyOf } from '../rewards/index.js';
import { WIDEST_LATTICE } from '../rewards/lattice-law.js';
import { armsOf } from '../theory/arms.js';
import * as tuning from './tuning.js';

export const hasDefaultCap = ({ experiment: { sizing } }: Row): boolean =>
  'precision' in sizing && !sizing.maxReplicates;

/** Whether each reward of a batch is drawn. */
export const drawsEach = ({ experiment, source }: Row): boolean =>
  experiment.method === 'pulls' || !definitionOf(source.family).offers.includes('sums');

export const mayLearn = ({ experiment, source, algorithm }: Row): boolean =>
  experiment.method === 'learned' ||
  (experiment.method === 'auto' &&
    'precision' in experiment.sizing &&
    !algorithm.equal &&
    instanceCount(source) === 1 &&
    mostArms(source) <= tuning.MOST_ARMS_LEARNED &&
    definitionOf(source.family).offers.includes('importance'));

/** The work around each call of `pull`. */
export function callCost(algorithm: Adaptive | undefined, setting: Setting): number {
  if (!algorithm || !isCombination(algorithm)) return algorithm?.cost?.(setting.arms) ?? tuning.DEFAULT_CALL_COST;
  const { sampling, stopping } = algorithm;
  const costOf = (rule: typeof sampling | typeof stopping): number =>
    rule ? (rule.cost?.(setting.arms, setting) ?? tuning.DEFAULT_CALL_COST) : 0;
  return tuning.LOOP_COST + costOf(sampling) + costOf(stopping);
}

/** Where a PAC replicate is cut off. With fixed replicates, no user's guess of a cost has a say. */
export function cutOff(row: Row, setting: Setting): { pulls: number; calls: number } {
  const { experiment, source, goal } = row;
  const { arms, epsilon, delta } = setting;
  const pulls = goal === 'regret' ? setting.budget : experiment.pac?.maxPulls;
  if (pulls || row.algorithm.equal) return { pulls: pulls ?? Infinity, calls: Infinity };
  const { pull } = definitionOf(source.family).cost;
  const share = clamp((2 * tuning.ROW_CAP) / instanceCount(source), tuning.SHORTEST_CUT, tuning.ROW_CAP);
  const work = hasDefaultCap(row) ? share : tuning.LONGEST_REPLICATE;
  const calls = [tuning.mostCalls(arms), work / (pull + callCost(builtIn(row.algorithm) as Adaptive, setting))];
  if (source.instances.kind === 'worst') {
    const variance = setting.variance(
      familyOf(source.family).reward((source.instances.low + source.instances.high) / 2).mean,
    );
    const naive = epsilon > 0 ? (8 * variance * (Math.log(2 * arms) - Math.log(delta))) / square(epsilon) : 0;
    calls.push(arms * Math.max(tuning.SEARCH_PATIENCE * naive, tuning.SEARCH_CALLS_PER_ARM));
  }
  const mostPulls = drawsEach(row) && hasDefaultCap(row) ? work / pull : Number.MAX_SAFE_INTEGER;
  return { pulls: Math.floor(mostPulls), calls: Math.floor(Math.min(...calls)) };
}

/** About the pulls that a good PAC algorithm takes. */
function roughPulls({ arms, epsilon, delta, variance }: Setting, { gaps, minGap, rewards, best }: Instance): number {
  const noise = Math.max(variance(rewards[best].mean), variance(rewards[best].mean - minGap));
  const hardness = gaps.reduce((sum, gap) => sum + noise / square(Math.max(gap || minGap, epsilon / 2)), 0);
  return arms + 6 * (hardness || 0) * (5 + Math.log(arms) - Math.log(delta));
}

/** A guess at the work of one replicate of an adaptive algorithm, were it never cut off. */
export function adaptiveWork(row: Row, algorithm: Adaptive | undefined, setting: Setting, instance: Instance): number {
  const { arms, budget } = setting;
  const { pull, sum } = definitionOf(row.source.family).cost;
  const whole = algorithm && !isCombination(algorithm) ? algorithm : undefined;
  const most = whole?.mostPullsPerArm?.(setting, row.algorithm.options);
  const pulls =
    budget || Math.min(most ? 2 * most : roughPulls(setting, instance), row.experiment.pac?.maxPulls ?? Infinity);
  const calls = Math.min(whole?.batches?.(arms) ?? Infinity, pulls);
  const draws = drawsEach(row) ? pulls * pull : Math.min(pulls * pull, calls * sum);
  return arms * tuning.START_COST + calls * callCost(algorithm, setting) + draws;
}

/** The work of one replicate, from the scenario alone. */
export function roughReplicateWork(row: Row): number {
  const algorithm = builtIn(row.algorithm);
  const { family, instances } = row.source;
  const arms = mostArms(row.source);
  const setting = settingOf(row, arms);
  const { cost } = definitionOf(family);
  if (algorithm && isEqualAllocation(algorithm)) {
    const pulls = algorithm.pullsPerArm(setting, row.algorithm.options) * cost.pull;
    return arms * (drawsEach(row) ? 10 + pulls : (cost.tabled ?? Math.min(cost.sum, 10 + pulls)));
  }
  // A regret replicate costs the same on any instance, and the worst gap would take long to find.
  const first = row.goal === 'pac' || instances.kind === 'listed' ? armsOf(row).at(0) : [];
  return adaptiveWork(row, algorithm, setting, createInstance(familyOf(family), first, row.epsilon));
}

/** The work of a row with fixed replicates, or the most that one sized by precision may take. */
export function mostWork(row: Row): number {
  const { sizing, method } = row.experiment;
  const own = instanceCount(row.source);
  const instances = own + addedCount(row);
  const arms = mostArms(row.source);
  const setting = settingOf(row, arms);
  const cut = cutOff(row, setting).calls * callCost(builtIn(row.algorithm) as Adaptive, setting);
  const each = Math.min(roughReplicateWork(row), drawsEach(row) && !hasDefaultCap(row) ? Infinity : 2 * cut);
  const replicates = 'replicates' in sizing ? sizing.replicates : sizing.maxReplicates;
  const cap = Math.max(tuning.ROW_CAP * (own > 1 ? 2 : 1), instances * each * (own > 1 ? tuning.FLOOR.fewest : 1));
  const plain = replicates === undefined ? cap : Math.min(instances, 2 * own) * replicates * each;
  const learning = Math.max(
    tuning.LEARNED_CAP,
    method === 'learned' ? 2 * instances * tuning.LEARNERS * tuning.LEAST_LEARNING : 0,
  );
  const search = row.source.instances.kind === 'worst' ? tuning.SEARCH_CAP : 0;
  return instances * arms * tuning.INSTANCE_COST + plain + (mayLearn(row) ? learning : 0) + search;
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
  const { offers, means }: FamilyDefinition = definitionOf(row.source.family);
  const instances = instanceCount(row.source);
  if (!isEqualAllocation(algorithm)) return 'adaptive';
  if (!offers.includes('exact')) return 'law';
  const work = means ? tuning.EXACT_COST * instances * mostArms(row.source) : latticeWork(row, n);
  if (instances === 1) return !means && work > 4 * tuning.ROW_CAP ? 'law' : undefined;
  if (work === Infinity) return 'law';
  const simulation = 'replicates' in row.experiment.sizing ? mostWork(row) : 0;
  return work > Math.max(1.6 * tuning.ROW_CAP, 10 * simulation) ? 'costly' : undefined;
}
