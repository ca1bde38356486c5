import {
  type Algorithm,
  hasProvedThreshold,
  heuristicThreshold,
  Survivors,
  type ThresholdOptions,
  threshold,
} from '../toolkit/index.js';

/** Even-Dar, Mannor and Mansour (2006), with Hoeffding's radius and a union bound over arms and rounds. */
export const successiveElimination: Algorithm<ThresholdOptions> = {
  name: 'successive-elimination',
  goal: 'pac',
  about: 'Successive Elimination: pull every survivor each round, and drop those clearly behind',
  options: { threshold },
  needsSigma: true,
  proved: hasProvedThreshold,
  cost: (arms) => 12 + 40 / arms,

  prepare({ arms, epsilon, delta, sigma }, options) {
    const proved = options.threshold === 'proved';
    const survivors = new Survivors(arms);
    return (bandit, random) => {
      survivors.reset();
      for (let t = 1; survivors.count > 1; t++) {
        const leading = survivors.pullEach(bandit, 1);
        const beta = proved ? Math.log((4 * arms * t * t) / delta) : heuristicThreshold(arms * t, delta);
        const radius = sigma * Math.sqrt((2 * beta) / t);
        if (2 * radius <= epsilon) survivors.keepBest(1, random);
        else survivors.keepAbove(leading - 2 * radius * t);
      }
      return survivors.arms[0];
    };
  },
};
