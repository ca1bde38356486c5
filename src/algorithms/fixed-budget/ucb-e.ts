import { compose } from '../rules/compose.js';
import { highestIndex } from '../rules/sampling/highest-index.js';
import { hardness, type Problem, rules, type SamplingRule } from '../toolkit/index.js';
import { rankingCost } from '../toolkit/leaderboard.js';

interface Options {
  a?: number;
  c?: number;
}

const largestProved = (problem: Problem): number =>
  ((25 / 36) * (problem.budget - problem.arms)) / hardness(problem).h1;

const exploration = (problem: Problem, { a, c }: Options): number =>
  a ?? (c === undefined ? largestProved(problem) : (c * problem.budget) / hardness(problem).h1);

const sampling: SamplingRule<Options> = {
  name: 'ucb-e',
  options: {
    a: {
      about: 'the exploration parameter; unless given, the largest that the theorem covers, from the true H1',
      above: 0,
    },
    c: { about: 'sets a = cT/H1 from the true H1, as in the paper’s experiments', above: 0 },
  },
  needsSigma: true,
  anytime: false,
  refuse: (_, { a, c }) => (a !== undefined && c !== undefined ? 'a and c set the same thing; give one' : undefined),
  tune: (problem, options) => ({ a: exploration(problem, options) }),
  cost: rankingCost,

  prepare(history, { sigma }, { a }) {
    const { means, counts } = history;
    const scale = 2 * sigma * Math.sqrt(a as number);
    return highestIndex(history, (arm) => means[arm] + scale / Math.sqrt(counts[arm]));
  },
};

/** Audibert, Bubeck and Munos (2010), Figure 2 and Theorem 1. */
export const ucbE = compose({
  name: 'ucb-e',
  about: 'UCB-E: pull the highest mean + 2σ√(a/N), and recommend the highest mean',
  sampling,
  recommend: rules.recommend.highestMean,

  logBound(problem, options) {
    const a = exploration(problem, options);
    if (a > largestProved(problem)) return undefined;
    return hardness(problem).logRegret(Math.log(2 * problem.budget * problem.arms) - (2 * a) / 25);
  },
});
