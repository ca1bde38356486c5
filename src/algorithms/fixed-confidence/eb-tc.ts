import { compose } from '../rules/compose.js';
import { glr } from '../rules/stopping/glr.js';
import { argmax, Costs, type SamplingRule } from '../toolkit/index.js';
import { assumingGaussian } from '../toolkit/model.js';

/** Of a leader and a challenger: the pulls due to the challenger, (1 − β)·P in the paper, and those it got. */
interface Duel {
  due: number;
  pulls: number;
}

const sampling: SamplingRule = {
  name: 'eb-tc',
  options: { slack: { about: 'the ε of the sampling rule; unless given, ε or, at ε = 0, σ/10', above: 0 } },
  cost: (arms) => 30 + 3 * arms,

  prepare(history, setting, { slack = setting.epsilon || setting.sigma / 10 }) {
    const { arms } = setting;
    const { counts } = history;
    const costs = new Costs(history, setting, slack);
    const closeness = new Float64Array(arms);
    const duels = new Map<number, Duel>();
    return (random) => {
      if (history.time === arms) duels.clear();
      const leader = history.leader(random);
      costs.from(leader, closeness);
      const challenger = argmax(closeness, random);

      const pair = leader * arms + challenger;
      const duel = duels.get(pair) ?? { due: 0, pulls: 0 };
      if (duel.pulls === 0) duels.set(pair, duel);
      duel.due += counts[leader] / (counts[leader] + counts[challenger]);
      if (duel.pulls > duel.due) return leader;
      duel.pulls++;
      return challenger;
    };
  },
};

/** EB-TC_ε of Jourdan, Degenne and Kaufmann (2023), with their IDS proportions. Without a slack it could starve an arm. */
export const ebTc = compose({
  name: 'eb-tc',
  about: 'EB-TC: a top-two rule that pulls the empirical best or its cheapest challenger',
  sampling,
  stopping: glr,
  needsSigma: true,
  view: assumingGaussian,
});
