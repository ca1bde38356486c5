import { type Algorithm, argmax, History, hardness, leaderboard, type Problem } from '../toolkit/index.js';

interface Options {
  a?: number;
  c?: number;
}

const largestProved = (problem: Problem): number =>
  ((25 / 36) * (problem.budget - problem.arms)) / hardness(problem).h1;

const exploration = (problem: Problem, { a, c }: Options): number =>
  a ?? (c === undefined ? largestProved(problem) : (c * problem.budget) / hardness(problem).h1);

/** Audibert, Bubeck and Munos (2010), Figure 2 and Theorem 1. */
export const ucbE: Algorithm<Options> = {
  name: 'ucb-e',
  goal: 'regret',
  about: 'UCB-E: pull the highest mean + 2σ√(a/N), and recommend the highest mean',
  options: {
    a: { about: 'the exploration parameter; unless given, the largest that the theorem covers, from the true H1' },
    c: { about: 'sets a = cT/H1 from the true H1, as in the paper’s experiments' },
  },
  needsSigma: true,
  refuse: (_, { a, c }) => (a !== undefined && c !== undefined ? 'a and c set the same thing; give one' : undefined),
  tune: (problem, options) => ({ a: exploration(problem, options) }),
  cost: (arms) => 40 + Math.min(arms, 100),

  prepare({ arms, budget, sigma }, { a }) {
    const history = new History(arms);
    const { means, counts } = history;
    const indices = leaderboard(arms);
    const scale = 2 * sigma * Math.sqrt(a as number);
    const rank = (arm: number): void => indices.set(arm, means[arm] + scale / Math.sqrt(counts[arm]));
    return (bandit, random) => {
      history.start(bandit);
      for (let arm = 0; arm < arms; arm++) rank(arm);
      while (history.time < budget) {
        const arm = indices.best(random);
        history.pull(bandit, arm);
        rank(arm);
      }
      return argmax(means, random);
    };
  },

  logBound(problem, options) {
    const a = exploration(problem, options);
    if (a > largestProved(problem)) return undefined;
    return hardness(problem).logRegret(Math.log(2 * problem.budget * problem.arms) - (2 * a) / 25);
  },
};
