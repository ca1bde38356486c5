import { compose } from '../rules/compose.js';
import { highestIndex } from '../rules/sampling/highest-index.js';
import {
  type AnyOptions,
  type SamplingRule,
  type Setting,
  type StoppingRule,
  square,
  Tabled,
  threshold,
} from '../toolkit/index.js';
import { rankingCost } from '../toolkit/leaderboard.js';

function parameters({ arms, delta }: Setting, options: AnyOptions): Record<string, number> {
  if (options.threshold === 'heuristic') return { g: 0, beta: 0.5, lambda: 1 + 10 / arms, logW: Math.log(delta / 5) };
  const g = 0.01;
  const c = ((2 + g) / g) * Math.exp(-(1 + g) * Math.log(Math.log1p(g)));
  return { g, beta: 1, lambda: 9, logW: 2 * Math.log(delta) - Math.log(4 * c * square(Math.sqrt(1 + delta) + 1)) };
}

const sampling: SamplingRule = {
  name: 'lil-ucb',
  options: { threshold },
  needsSigma: true,
  anytime: false,
  refuse: (_, options) =>
    typeof options.threshold === 'function' ? 'lil-ucb has no threshold β to replace; use heuristic' : undefined,
  cost: rankingCost,

  prepare(history, setting, options) {
    const { g, beta, logW } = parameters(setting, options);
    const scale = (1 + beta) * (1 + Math.sqrt(g)) * setting.sigma * Math.sqrt(2 * (1 + g));
    const radius = new Tabled((count) => {
      const iterated = Math.log(Math.log((1 + g) * count)) - logW;
      return iterated >= 0 ? scale * Math.sqrt(iterated / count) : Infinity;
    });
    return highestIndex(history, (arm) => history.means[arm] + radius.at(history.counts[arm]));
  },
};

const stopping: StoppingRule = {
  name: 'majority',
  cost: () => 2,
  prepare(history, setting, options) {
    const { lambda } = parameters(setting, options);
    return () => {
      const count = history.counts[history.last];
      return count >= 1 + lambda * (history.time - count) ? history.last : -1;
    };
  },
};

/**
 * Jamieson, Malloy, Nowak and Bubeck (2014). The default is the paper's setting for its theory. Its λ = 9 is the limit
 * of what the proof asks as δ → 0, so no row is marked as proved.
 */
export const lilUcb = compose({
  name: 'lil-ucb',
  about: 'lil’UCB: pull the highest iterated-logarithm bound, until one arm has most of the pulls',
  sampling,
  stopping,
});
