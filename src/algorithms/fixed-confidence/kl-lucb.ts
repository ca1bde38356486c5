import {
  type Algorithm,
  type History,
  hasProvedThreshold,
  leaderboard,
  type Setting,
  type ThresholdOptions,
  threshold,
} from '../toolkit/index.js';
import { type Limits, playLucb } from './lucb.js';

/** The q above `mean` with d(mean, q) = reach, by Newton's method inside a bracket. */
export function klUpper({ divergence, variance, high }: Setting, mean: number, reach: number, guess: number): number {
  if (mean >= high) return high;
  let [below, above] = [mean, high];
  let q = guess > mean && guess < high ? guess : mean + Math.sqrt(2 * reach * variance(mean));
  for (let step = 0; step < 100; step++) {
    if (!(q > below && q < above)) q = above < Infinity ? (below + above) / 2 : 2 * below - mean + reach;
    if (q === below || q === above) break;
    const miss = divergence(mean, q) - reach;
    if (miss > 0) above = q;
    else below = q;
    const next = q - (miss * variance(q)) / (q - mean);
    if (Math.abs(miss) < 1e-5 * reach && next < high) return next;
    q = next;
  }
  return q;
}

/**
 * Limits at N·d(mean, q) = β. Each arm keeps the tangent of its upper limit against β, which lies above the limit
 * where that is concave. So only an arm whose tangent comes out on top needs solving again.
 */
function klLimits(setting: Setting, { means, counts }: History): Limits {
  const { arms, divergence, variance, low } = setting;
  const tangents = leaderboard(arms);
  const [uppers, slopes, solvedAt] = [new Float64Array(arms), new Float64Array(arms), new Float64Array(arms)];
  const upper = (arm: number, beta: number): number => uppers[arm] + slopes[arm] * (beta - solvedAt[arm]);
  const enter = (arm: number, beta: number): void => {
    const q = klUpper(setting, means[arm], beta / counts[arm], counts[arm] > 1 ? uppers[arm] : Number.NaN);
    uppers[arm] = q;
    slopes[arm] = q > means[arm] ? variance(q) / (counts[arm] * (q - means[arm])) : 0;
    solvedAt[arm] = beta;
    tangents.set(arm, q - slopes[arm] * beta, slopes[arm]);
  };
  return {
    enter,
    upper,
    withdraw: (arm) => tangents.set(arm, -Infinity),
    challenger(random, beta) {
      for (;;) {
        // Within this step of β, a tangent is off by about 1e-7 of the limit's distance from the mean.
        const arm = tangents.best(random, beta);
        if (beta - solvedAt[arm] <= 1e-3 * beta) return arm;
        enter(arm, beta);
      }
    },
    lowerExceeds: (arm, level, beta) =>
      means[arm] > level && (level < low || counts[arm] * divergence(means[arm], level) > beta),
  };
}

/** Kaufmann and Kalyanakrishnan (2013), Theorem 1 with α = 1.1. */
export const klLucb: Algorithm<ThresholdOptions> = {
  name: 'kl-lucb',
  goal: 'pac',
  about: 'KL-LUCB: LUCB with limits from the family’s own divergence',
  options: { threshold },
  proved: hasProvedThreshold,
  cost: (arms) => 120 + Math.min(2 * arms, 300),
  prepare(setting, options) {
    const fixedPart = Math.log((405.5 * setting.arms) / setting.delta);
    const provedThreshold = (t: number): number => {
      const y = fixedPart + 1.1 * Math.log(t);
      return y + Math.log(y);
    };
    return playLucb(setting, options, provedThreshold, (history) => klLimits(setting, history));
  },
};
