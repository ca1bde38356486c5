import { pairwise, sumOf } from '../stats/sums.js';
import { type Average, averageOf, figuresOn, mergeAverages } from './average.js';
import { spelt } from './cells.js';
import { type Metric, type Outcome, plainOf } from './metric.js';

export interface Weights {
  largest: number;
  largestError: number;
  /** Sums of: losses cut down to the unit, which prove a lower limit; losses that one learner alone foresaw; cut-offs. */
  truncated: number;
  lone: number;
  unknown: number;
}

declare module './metric.js' {
  interface Tally {
    weights?: Weights;
  }
  interface Summary {
    /** The loss, by plain replicates alone. */
    weights?: Average;
  }
}

const unweighted = (outcome: Outcome): Outcome => ({ ...outcome, tally: plainOf(outcome), logLearnedUnit: undefined });

/** How far learned weights can be trusted, and the upper limit that does without them. */
export const learned = {
  name: 'weights',
  applies: ({ algorithm, experiment }) => !algorithm.equal || experiment.method === 'learned',

  observe({ count, losses, errors, lone, unknown }): Weights | undefined {
    if (!lone || !unknown) return undefined;
    const used = losses.subarray(0, count);
    return {
      largest: Math.max(...used),
      largestError: Math.max(...errors.subarray(0, count)),
      truncated: pairwise(
        used.map((loss) => Math.min(loss, 1)),
        count,
      ).sum,
      lone: pairwise(
        used.map((loss, i) => loss * lone[i]),
        count,
      ).sum,
      unknown: pairwise(unknown, count).sum,
    };
  },

  add: (a: Weights, b: Weights): Weights => ({
    ...sumOf(a, b),
    largest: Math.max(a.largest, b.largest),
    largestError: Math.max(a.largestError, b.largestError),
  }),

  summarise: (outcomes, { experiment }) =>
    experiment.method === 'learned' || outcomes[0].logLearnedUnit !== undefined
      ? averageOf(outcomes.map(unweighted), 'loss')
      : undefined,
  merge: mergeAverages,

  columns: { sure_high: 'both' },

  cells(line) {
    const { weights } = line.all;
    const plain = { ...line, sole: line.sole && unweighted(line.sole) };
    return { sure_high: weights ? spelt(figuresOn(plain, weights, 'loss').high) : null };
  },
} as const satisfies Metric;
