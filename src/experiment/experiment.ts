import type { AlgorithmSpec } from '../algorithms/algorithm.js';
import type { Arm, FamilySpec } from '../rewards/family.js';

export type Method = 'sums' | 'pulls' | 'importance' | 'conditional';

export type Goal = 'regret' | 'pac';

/** Where a row's instances come from. */
export type Instances =
  /** From `means` or a file. `labels` names the groups or columns of a file with several. */
  | { kind: 'listed'; arms: Arm[][]; labels?: string[] }
  | { kind: 'random'; count: number; arms: number; low: number; high: number }
  /** Without `best`, the two means lie either side of the family's centre. */
  | { kind: 'one-best'; arms: number; gap: number | 'worst'; best?: number };

/** An entry of the scenario's `instances`. A `one_best` sweep becomes a source for each k and gap. */
export interface Source {
  name: string;
  family: FamilySpec;
  instances: Instances;
}

/** A scenario, checked and resolved. It is plain JSON, and with the users' modules it decides every result. */
export interface Experiment {
  seed: string;
  sources: Source[];
  /** With `perArm`, T is the budget times the arms of the source's widest instance. */
  regret?: { algorithms: AlgorithmSpec[]; budgets: number[]; perArm: boolean };
  pac?: { algorithms: AlgorithmSpec[]; epsilons: number[]; deltas: number[]; maxPulls?: number };
  sizing: { replicates: number } | { precision: number; maxReplicates?: number };
  method: Method | 'auto';
  exact: boolean;
  perInstance: boolean;
}

/** One line of a table, before any work. */
export interface Row {
  experiment: Experiment;
  goal: Goal;
  source: Source;
  algorithm: AlgorithmSpec;
  /** NaN where the goal has none. */
  budget: number;
  epsilon: number;
  delta: number;
}

export function instanceCount({ instances }: Source): number {
  if (instances.kind === 'listed') return instances.arms.length;
  return instances.kind === 'random' ? instances.count : 1;
}

const armCountsOf = new WeakMap<Source, number[]>();

/** The values of k among a source's instances, ascending. */
export function armCounts(source: Source): number[] {
  const { instances } = source;
  if (instances.kind !== 'listed') return [instances.arms];
  const counts =
    armCountsOf.get(source) ?? [...new Set(instances.arms.map((arms) => arms.length))].sort((a, b) => a - b);
  armCountsOf.set(source, counts);
  return counts;
}

export const mostArms = (source: Source): number => armCounts(source).at(-1) as number;

export function rowCount({ sources, regret, pac }: Experiment, goal?: Goal): number {
  const regretRows = regret && goal !== 'pac' ? regret.algorithms.length * regret.budgets.length : 0;
  const pacRows = pac && goal !== 'regret' ? pac.algorithms.length * pac.epsilons.length * pac.deltas.length : 0;
  return sources.length * (regretRows + pacRows);
}

/** Rows are numbered as the tables list them: regret then pac, and within each by source, algorithm, and T or ε and δ. */
export function rowAt(experiment: Experiment, index: number): Row {
  const { sources, regret, pac } = experiment;
  const regretRows = rowCount(experiment, 'regret');
  let rest = index < regretRows ? index : index - regretRows;
  const next = <T>(choices: T[]): T => {
    const choice = choices[rest % choices.length];
    rest = Math.floor(rest / choices.length);
    return choice;
  };
  if (regret && index < regretRows) {
    const [size, algorithm, source] = [next(regret.budgets), next(regret.algorithms), next(sources)];
    const budget = regret.perArm ? size * mostArms(source) : size;
    return { experiment, goal: 'regret', source, algorithm, budget, epsilon: Number.NaN, delta: Number.NaN };
  }
  if (!pac) throw new RangeError(`There is no row ${index}.`);
  const [delta, epsilon, algorithm, source] = [
    next(pac.deltas),
    next(pac.epsilons),
    next(pac.algorithms),
    next(sources),
  ];
  return { experiment, goal: 'pac', source, algorithm, budget: Number.NaN, epsilon, delta };
}

/** The row in a few words, for messages. */
export function describeRow({ goal, source, algorithm, budget, epsilon, delta }: Row): string {
  const point = goal === 'regret' ? `T = ${budget}` : `ε = ${epsilon}, δ = ${delta}`;
  return `${algorithm.label} on ${source.name}, ${point}`;
}

export const algorithmsOf = ({ regret, pac }: Experiment): AlgorithmSpec[] => [
  ...(regret?.algorithms ?? []),
  ...(pac?.algorithms ?? []),
];

export const goalsOf = (experiment: Experiment): Goal[] =>
  (['regret', 'pac'] as const).filter((goal) => experiment[goal]);
