import {
  type Algorithm,
  argmax,
  History,
  heuristicThreshold,
  Proportions,
  pairwiseThreshold,
  type ThresholdOptions,
  threshold,
} from '../toolkit/index.js';

/** Garivier and Kaufmann (2016): direct tracking, and Chernoff's stopping rule. */
export const trackAndStop: Algorithm<ThresholdOptions> = {
  name: 'track-and-stop',
  goal: 'pac',
  about: 'Track-and-Stop: track the optimal proportions, and stop on a likelihood ratio',
  options: { threshold },
  proved: ({ family }, options) => options.threshold === 'proved' && ['bernoulli', 'gaussian'].includes(family),
  cost: (arms) => 60 * arms,

  prepare(setting, options) {
    const { arms, delta, divergence, family } = setting;
    const history = new History(arms);
    const { means, counts } = history;
    const proportions = new Proportions(setting);
    const needs = new Float64Array(arms);

    const thresholdAt = (t: number): number => {
      if (options.threshold === 'heuristic') return heuristicThreshold(t, delta);
      return family === 'bernoulli' ? Math.log((2 * t * (arms - 1)) / delta) : pairwiseThreshold(t, arms, delta);
    };
    const beatsAll = (leader: number, beta: number): boolean => {
      for (let b = 0; b < arms; b++) {
        if (b === leader) continue;
        const pooled = (counts[leader] * means[leader] + counts[b] * means[b]) / (counts[leader] + counts[b]);
        const ratio = counts[leader] * divergence(means[leader], pooled) + counts[b] * divergence(means[b], pooled);
        if (!(ratio > beta)) return false;
      }
      return true;
    };

    return (bandit, random) => {
      history.start(bandit);
      proportions.forget();
      for (;;) {
        const t = history.time;
        const leader = argmax(means, random);
        let fewest = Infinity;
        let leaders = 0;
        for (let a = 0; a < arms; a++) {
          fewest = Math.min(fewest, counts[a]);
          leaders += +(means[a] === means[leader]);
        }
        if (leaders === 1 && beatsAll(leader, thresholdAt(t))) return leader;

        const starved = fewest < Math.sqrt(t) - arms / 2;
        if (!starved && leaders > 1) {
          history.pull(bandit, leader);
          continue;
        }
        if (!starved) proportions.solve(means, leader);
        const { shares, total } = proportions;
        // Means within rounding of each other leave the weights undefined; the least pulled arm then goes.
        const tracks = !starved && total > 0;
        for (let a = 0; a < arms; a++) needs[a] = (tracks ? (t * shares[a]) / total : 0) - counts[a];
        history.pull(bandit, argmax(needs, random));
      }
    };
  },
};
