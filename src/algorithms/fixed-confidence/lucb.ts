import {
  type Algorithm,
  type Chance,
  History,
  hasProvedThreshold,
  heuristicThreshold,
  leaderboard,
  type Play,
  type Setting,
  type ThresholdOptions,
  threshold,
} from '../toolkit/index.js';

/** Confidence limits on the arms' means, at the threshold `beta`. */
export interface Limits {
  /** Puts an arm among the challengers, with its latest samples. */
  enter(arm: number, beta: number): void;
  withdraw(arm: number): void;
  /** The challenger with the highest upper limit. */
  challenger(random: Chance, beta: number): number;
  upper(arm: number, beta: number): number;
  lowerExceeds(arm: number, level: number, beta: number): boolean;
}

/** Pull the leader and its challenger until their limits overlap by less than ε. */
export function playLucb(
  { arms, epsilon, delta }: Setting,
  options: ThresholdOptions,
  provedThreshold: (round: number) => number,
  limitsOn: (history: History) => Limits,
): Play {
  const history = new History(arms);
  const limits = limitsOn(history);
  const byMean = leaderboard(arms);
  const proved = options.threshold === 'proved';
  const thresholdAt = (round: number): number =>
    proved ? provedThreshold(round) : heuristicThreshold(history.time, delta);
  return (bandit, random) => {
    history.start(bandit);
    let beta = thresholdAt(1);
    for (let arm = 0; arm < arms; arm++) {
      byMean.set(arm, history.means[arm]);
      limits.enter(arm, beta);
    }
    for (let round = 2, last = -1; ; round++) {
      const leader = byMean.best(random);
      if (leader !== last) {
        if (last >= 0) limits.enter(last, beta);
        limits.withdraw(leader);
        last = leader;
      }
      const challenger = limits.challenger(random, beta);
      if (limits.lowerExceeds(leader, limits.upper(challenger, beta) - epsilon, beta)) return leader;
      history.pull(bandit, leader);
      history.pull(bandit, challenger);
      byMean.set(leader, history.means[leader]);
      byMean.set(challenger, history.means[challenger]);
      beta = thresholdAt(round);
      limits.enter(challenger, beta);
    }
  };
}

/** mean ± σ√(2β/N) */
function hoeffdingLimits({ arms, sigma }: Setting, { means, counts }: History): Limits {
  const uppers = leaderboard(arms);
  const radius = (arm: number, beta: number): number => sigma * Math.sqrt((2 * beta) / counts[arm]);
  return {
    enter: (arm) => uppers.set(arm, means[arm], radius(arm, 1)),
    withdraw: (arm) => uppers.set(arm, -Infinity),
    challenger: (random, beta) => uppers.best(random, Math.sqrt(beta)),
    upper: (arm, beta) => means[arm] + radius(arm, beta),
    lowerExceeds: (arm, level, beta) => means[arm] - radius(arm, beta) > level,
  };
}

/** Kalyanakrishnan, Tewari, Auer and Stone (2012). */
export const lucb: Algorithm<ThresholdOptions> = {
  name: 'lucb',
  goal: 'pac',
  about: 'LUCB: pull the leader and its closest challenger, until their Hoeffding limits part',
  options: { threshold },
  needsSigma: true,
  proved: hasProvedThreshold,
  cost: (arms) => 50 + Math.min(2 * arms, 150),
  prepare: (setting, options) =>
    playLucb(
      setting,
      options,
      (t) => Math.log((5 * setting.arms * t * t * t * t) / (4 * setting.delta)),
      (history) => hoeffdingLimits(setting, history),
    ),
};
