import { compose } from '../rules/compose.js';
import { greatest, rules } from '../toolkit/index.js';

/** Auer, Cesa-Bianchi and Fischer (2002). The bound on the most pulled arm is Bubeck, Munos and Stoltz's (2011). */
export const ucb = compose({
  name: 'ucb',
  about: 'UCB: pull the highest mean + 2σ√(α ln t / N), and recommend the most pulled',
  sampling: rules.sampling.ucb,
  recommend: rules.recommend.mostPulled,

  bound({ arms, budget, sigma, gaps }, { alpha }) {
    if (alpha <= 1 || budget < arms * (arms + 2)) return undefined;
    const nearBest = Math.sqrt((4 * arms * alpha * Math.log(budget)) / (budget - arms));
    const misled = (arms / (alpha - 1)) * Math.exp(2 * (1 - alpha) * Math.log(budget / arms - 1));
    // The paper's rewards lie in [0, 1]. Unbounded ones can have a gap above 2σ.
    return 2 * sigma * nearBest + Math.max(2 * sigma, greatest(gaps)) * misled;
  },
});
