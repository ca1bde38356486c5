import { type Algorithm, History, leaderboard, square, type ThresholdOptions, threshold } from '../toolkit/index.js';

function parameters(arms: number, delta: number, options: ThresholdOptions): Record<string, number> {
  if (options.threshold === 'heuristic') return { g: 0, beta: 0.5, lambda: 1 + 10 / arms, w: delta / 5 };
  const g = 0.01;
  const c = ((2 + g) / g) * Math.exp(-(1 + g) * Math.log(Math.log1p(g)));
  return { g, beta: 1, lambda: 9, w: square(delta / (Math.sqrt(1 + delta) + 1)) / (4 * c) };
}

/**
 * Jamieson, Malloy, Nowak and Bubeck (2014). The default is the paper's setting for its theory. Its λ = 9 is the limit
 * of what the proof asks as δ → 0, so no row is marked as proved.
 */
export const lilUcb: Algorithm<ThresholdOptions> = {
  name: 'lil-ucb',
  goal: 'pac',
  about: 'lil’UCB: pull the highest iterated-logarithm bound, until one arm has most of the pulls',
  options: { threshold },
  needsSigma: true,
  cost: (arms) => 70 + Math.min(arms, 100),

  prepare({ arms, delta, sigma }, options) {
    const { g, beta, lambda, w } = parameters(arms, delta, options);
    const scale = (1 + beta) * (1 + Math.sqrt(g)) * sigma * Math.sqrt(2 * (1 + g));
    const history = new History(arms);
    const { means, counts } = history;
    const indices = leaderboard(arms);
    const rank = (arm: number): void => {
      const iterated = Math.log(Math.log((1 + g) * counts[arm]) / w);
      indices.set(arm, iterated >= 0 ? means[arm] + scale * Math.sqrt(iterated / counts[arm]) : Infinity);
    };
    return (bandit, random) => {
      history.start(bandit);
      for (let arm = 0; arm < arms; arm++) rank(arm);
      for (;;) {
        const arm = indices.best(random);
        history.pull(bandit, arm);
        if (counts[arm] >= 1 + lambda * (history.time - counts[arm])) return arm;
        rank(arm);
      }
    };
  },
};
