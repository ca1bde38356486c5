import type { Arm, Family, Reward } from '../rewards/family.js';

/** One bandit, with what it costs to recommend each arm. */
export interface Instance {
  /** As the user gave them. */
  arms: readonly Arm[];
  rewards: Reward[];
  gaps: number[];
  /** The gap, for simple regret. For PAC, 1 if the gap is above ε and 0 if not. */
  losses: number[];
  /** The least gap above 0, or 0 if all arms are equal. */
  minGap: number;
  maxLoss: number;
  /** What a loss is measured against: the largest gap, or 1 for PAC. */
  range: number;
  badArms: number;
  /** The first arm with the highest mean. */
  best: number;
  /** How many distinct Rewards it has. */
  laws: number;
}

/** Arms with one law. */
export interface Group {
  reward: Reward;
  count: number;
  gap: number;
  loss: number;
}

/** Two means that differ by this share of their size differ only by rounding. */
const ROUNDING = 16 * Number.EPSILON;

/** `epsilon` is NaN for simple regret. Neighbours with one mean share their Reward. `spent` gives up its memory. */
export function createInstance(family: Family, arms: readonly Arm[], epsilon: number, spent?: Instance): Instance {
  const k = arms.length;
  const rewards = new Array<Reward>(k);
  let top = -Infinity;
  let best = 0;
  let laws = 0;
  for (let i = 0; i < k; i++) {
    const repeats = i > 0 && arms[i] === arms[i - 1];
    rewards[i] = repeats ? rewards[i - 1] : family.reward(arms[i]);
    laws += +!repeats;
    if (rewards[i].mean > top) {
      top = rewards[i].mean;
      best = i;
    }
  }
  const gaps = spent?.gaps.length === k ? spent.gaps : new Array<number>(k);
  const losses = Number.isNaN(epsilon) ? gaps : new Array<number>(k);
  let minGap = Infinity;
  let maxLoss = 0;
  let badArms = 0;
  for (let i = 0; i < k; i++) {
    const { mean } = rewards[i];
    const rounding = ROUNDING * (Math.abs(top) + Math.abs(mean));
    const gap = top - mean > rounding ? top - mean : 0;
    gaps[i] = gap;
    if (losses !== gaps) losses[i] = +(gap > epsilon + rounding);
    if (gap > 0 && gap < minGap) minGap = gap;
    if (losses[i] > maxLoss) maxLoss = losses[i];
    badArms += +(losses[i] > 0);
  }
  const range = losses === gaps ? maxLoss : 1;
  return { arms, rewards, gaps, losses, minGap: minGap < Infinity ? minGap : 0, maxLoss, range, badArms, best, laws };
}

/** The distinct laws of an instance, best first. */
export function groupsOf({ arms, rewards, gaps, losses }: Instance): Group[] {
  const groups: Group[] = [];
  let last: Arm | undefined;
  for (const i of gaps.map((_, i) => i).sort((a, b) => rewards[b].mean - rewards[a].mean)) {
    if (arms[i] === last) groups[groups.length - 1].count++;
    else groups.push({ reward: rewards[i], count: 1, gap: gaps[i], loss: losses[i] });
    last = arms[i];
  }
  return groups;
}
