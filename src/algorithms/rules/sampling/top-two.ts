import type { Chance } from '../../algorithm.js';
import { Costs } from '../../toolkit/divergence.js';
import { argmax } from '../../toolkit/history.js';
import { Tabled } from '../../toolkit/tabled.js';
import type { SamplingRule } from '../rule.js';
import { thompson } from './thompson.js';

/** Russo (2016), with the challengers of Shang et al. (2020) and Jourdan et al. (2022). */
export const topTwo: SamplingRule = {
  name: 'top-two',
  about: 'Pull a leader with chance beta, and else its challenger',
  options: {
    leader: { about: 'the highest posterior draw or mean', choices: ['thompson', 'empirical'], default: 'thompson' },
    challenger: { about: 'the least cost W, or W + ln N', choices: ['cheapest', 'penalised'], default: 'cheapest' },
    beta: { about: 'the chance of pulling the leader', default: 0.5, above: 0, below: 1 },
  },
  readsModel: true,
  refuse: ({ epsilon }, { leader, challenger }) =>
    leader === 'empirical' && challenger === 'cheapest' && !(epsilon > 0)
      ? 'without ε, two tied arms can starve the best one for ever; use challenger: penalised, or leader: thompson'
      : undefined,
  cost: (arms, { family }) => 20 + arms * (family === 'gaussian' ? 5 : 35),

  prepare(history, setting, { leader: leaderRule, challenger, beta }) {
    const { counts } = history;
    const costs = new Costs(history, setting);
    const penalty = challenger === 'penalised' ? new Tabled((count) => Math.log(count)) : undefined;
    const closeness = new Float64Array(setting.arms);
    const draw = leaderRule === 'thompson' ? thompson.prepare(history, setting, {}) : undefined;
    return (random: Chance) => {
      const leader = draw ? draw(random) : history.leader(random);
      if ((random.word() >>> 0) + 0.5 < beta * 4294967296) return leader;
      costs.from(leader, closeness);
      for (let arm = 0; penalty && arm < closeness.length; arm++) closeness[arm] -= penalty.at(counts[arm] | 0);
      return argmax(closeness, random);
    };
  },
};
