import { type Algorithm, argmax, greatest, History, leaderboard } from '../toolkit/index.js';

/** Auer, Cesa-Bianchi and Fischer (2002). The bound on the most pulled arm is Bubeck, Munos and Stoltz's (2011). */
export const ucb: Algorithm = {
  name: 'ucb',
  goal: 'regret',
  about: 'UCB: pull the highest mean + 2σ√(α ln t / N), and recommend the most pulled',
  options: { alpha: { about: 'the exploration rate; 2 is UCB1', default: 2 } },
  needsSigma: true,
  cost: (arms) => 60 + Math.min(arms, 120),

  prepare({ arms, budget, sigma }, { alpha }) {
    const history = new History(arms);
    const { means, counts } = history;
    const indices = leaderboard(arms);
    const reach = (t: number): number => Math.sqrt(alpha * Math.log(t));
    const early = new Float64Array(Math.min(budget, 1 << 16)).map((_, t) => reach(t));
    const rank = (arm: number): void => indices.set(arm, means[arm], (2 * sigma) / Math.sqrt(counts[arm]));
    return (bandit, random) => {
      history.start(bandit);
      for (let arm = 0; arm < arms; arm++) rank(arm);
      for (let t = arms; t < budget; t++) {
        const arm = indices.best(random, t < early.length ? early[t] : reach(t));
        history.pull(bandit, arm);
        rank(arm);
      }
      return argmax(counts, random);
    };
  },

  bound({ arms, budget, sigma, gaps }, { alpha }) {
    if (alpha <= 1 || budget < arms * (arms + 2)) return undefined;
    const nearBest = Math.sqrt((4 * arms * alpha * Math.log(budget)) / (budget - arms));
    const misled = (arms / (alpha - 1)) * Math.exp(2 * (1 - alpha) * Math.log(budget / arms - 1));
    // The paper's rewards lie in [0, 1]. Unbounded ones can have a gap above 2σ.
    return 2 * sigma * nearBest + Math.max(2 * sigma, greatest(gaps)) * misled;
  },
};
