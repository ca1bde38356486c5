import type { Algorithm } from 'bestarm';
import { Survivors } from 'bestarm/toolkit';

/** Spend half of the budget on all arms, and the rest on the few that did best. */
export default {
  name: 'two-stage',
  goal: 'regret',
  options: { finalists: { about: 'the arms that reach the second stage', default: 2, integer: true } },

  prepare({ arms, budget }, { finalists }) {
    const survivors = new Survivors(arms);
    return (bandit, random) => {
      survivors.reset();
      for (const keep of [finalists, 1]) {
        survivors.forget();
        survivors.pullEach(bandit, Math.floor(budget / 2 / survivors.count));
        survivors.keepBest(keep, random);
      }
      return survivors.arms[0];
    };
  },

  // An arm can win only by matching the best arm in one of the two stages, and Hoeffding's inequality bounds each.
  bound({ arms, budget, gaps, sigma }) {
    const n = Math.floor(budget / 2 / arms);
    return gaps.reduce((sum, gap) => sum + 2 * gap * Math.exp((-n * gap * gap) / (4 * sigma * sigma)), 0);
  },
} satisfies Algorithm;
