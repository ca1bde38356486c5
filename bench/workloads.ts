import type { Scenario } from '../src/index.js';

/** A workload, its unit of work, and its target as a multiple of a NumPy workload's replicates a second. */
export interface Workload {
  name: string;
  scenario: Scenario;
  unit: 'replicates' | 'pulls';
  baseline: string;
  target?: number;
}

/** The replicates for which each NumPy workload takes about a second. */
export const BASELINES: Record<string, number> = {
  bernoulli: 6e5,
  gaussian: 3e6,
  random_instances: 3e5,
  each_pull: 1.5e5,
};

const means = { from: 0.5, to: 0.3, count: 20 };
const oneBest = [0.5, { mean: 0.4, times: 19 }];
const fourArms = [0.5, 0.45, 0.43, 0.4];
const uniform = { regret: { budgets: 2000 }, method: 'sums', exact: false } as const;
const random = [{ random: { instances: 1e6, arms: 20 } }];

const likeNumpy = (baseline: string, target: number | undefined, scenario: Scenario, name = baseline): Workload => ({
  name,
  scenario,
  unit: 'replicates',
  baseline,
  target,
});

const fixedBudget = (name: string, unit: Workload['unit'], target: number, replicates: number): Workload => ({
  name,
  scenario: { instances: [{ means: oneBest }], regret: { algorithms: name, budgets: 2000 }, replicates },
  unit,
  baseline: 'bernoulli',
  target,
});

const fixedConfidence = (name: string, target: number, replicates: number): Workload => ({
  name,
  scenario: {
    instances: [{ means: fourArms }],
    pac: { algorithms: { name, threshold: 'heuristic' }, epsilon: 0, delta: 0.1 },
    replicates,
  },
  unit: 'pulls',
  baseline: 'bernoulli',
  target,
});

export const WORKLOADS: Workload[] = [
  likeNumpy('bernoulli', 10, { ...uniform, instances: [{ means }], replicates: 1e7 }),
  likeNumpy('gaussian', 2, { ...uniform, instances: [{ family: 'gaussian', means }], replicates: 1e7 }),
  likeNumpy('random_instances', 2, { ...uniform, instances: random, replicates: 1 }),
  likeNumpy(
    'random_instances',
    2,
    { ...uniform, method: 'auto', instances: random, replicates: 1 },
    'random_instances, auto',
  ),
  likeNumpy('each_pull', 2, { ...uniform, method: 'pulls', instances: [{ means }], replicates: 6e5 }),
  fixedBudget('ucb', 'pulls', 18, 8000),
  fixedBudget('successive-rejects', 'replicates', 0.3, 3e5),
  fixedBudget('sequential-halving', 'replicates', 0.3, 5e5),
  fixedConfidence('track-and-stop', 2, 600),
  fixedConfidence('kl-lucb', 5, 1000),
];
