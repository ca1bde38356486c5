import { type Algorithm, needsEpsilon, Survivors, square } from '../toolkit/index.js';

/** Even-Dar, Mannor and Mansour (2006), with the half of the paper's sample size that Hoeffding's inequality asks. */
export const medianElimination: Algorithm = {
  name: 'median-elimination',
  goal: 'pac',
  about: 'Median Elimination: keep the better half in each phase, with ε and δ shrinking',
  needsSigma: true,
  refuse: needsEpsilon,
  proved: () => true,
  cost: () => 100,

  prepare({ arms, epsilon, delta, sigma }) {
    const survivors = new Survivors(arms);
    return (bandit, random) => {
      survivors.reset();
      for (let slack = epsilon / 4, risk = delta / 2; survivors.count > 1; slack *= 3 / 4, risk /= 2) {
        survivors.forget();
        survivors.pullEach(bandit, Math.ceil(8 * square(sigma / slack) * Math.log(3 / risk)));
        survivors.keepBest(Math.ceil(survivors.count / 2), random);
      }
      return survivors.arms[0];
    };
  },
};
