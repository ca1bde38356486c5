import {
  type Algorithm,
  argmax,
  History,
  hasProvedThreshold,
  heuristicThreshold,
  pairwiseThreshold,
  square,
  type ThresholdOptions,
  threshold,
} from '../toolkit/index.js';

/** Of a leader and a challenger: the pulls due to the challenger, (1 − β)·P in the paper, and those it got. */
interface Duel {
  due: number;
  pulls: number;
}

/** EB-TC_ε of Jourdan, Degenne and Kaufmann (2023), with their IDS proportions. */
export const ebTc: Algorithm<ThresholdOptions> = {
  name: 'eb-tc',
  goal: 'pac',
  about: 'EB-TC: a top-two rule that pulls the empirical best or its cheapest challenger',
  options: { threshold },
  needsSigma: true,
  proved: hasProvedThreshold,
  cost: (arms) => 60 + 4 * arms,

  prepare({ arms, epsilon, delta, sigma }, options) {
    const proved = options.threshold === 'proved';
    const history = new History(arms);
    const { means, counts } = history;
    /** −(σ·W(leader, j))² */
    const closeness = new Float64Array(arms);
    const duels = new Map<number, Duel>();
    return (bandit, random) => {
      history.start(bandit);
      duels.clear();
      for (;;) {
        const leader = argmax(means, random);
        const [reach, count] = [means[leader] + epsilon, counts[leader]];
        for (let j = 0; j < arms; j++)
          closeness[j] = (-square(reach - means[j]) * count * counts[j]) / (count + counts[j]);
        closeness[leader] = -Infinity;
        const challenger = argmax(closeness, random);
        const c = proved ? pairwiseThreshold(history.time, arms, delta) : heuristicThreshold(history.time, delta);
        if (-closeness[challenger] >= 2 * c * square(sigma)) return leader;

        const pair = leader * arms + challenger;
        if (!duels.has(pair)) duels.set(pair, { due: 0, pulls: 0 });
        const duel = duels.get(pair) as Duel;
        duel.due += count / (count + counts[challenger]);
        const challenges = duel.pulls <= duel.due;
        duel.pulls += +challenges;
        history.pull(bandit, challenges ? challenger : leader);
      }
    };
  },
};
