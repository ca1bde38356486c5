import { total } from '../math/logs.js';
import { type Arm, type Family, meanGiven, type Reward } from '../rewards/family.js';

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
  gapSum: number;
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
  const old = spent?.laws === k && spent.rewards.length === k ? spent.rewards : undefined;
  const rewards = old ?? new Array<Reward>(k);
  const gaps = spent?.gaps.length === k ? spent.gaps : new Array<number>(k).fill(0.5);
  let best = 0;
  let laws = k;
  // Random means make every comparison a guess for the processor, so these loops pick positions without a branch.
  for (let i = 0; i < k; i++) {
    const repeats = i > 0 && arms[i] === arms[i - 1];
    rewards[i] = repeats ? rewards[i - 1] : family.reward(arms[i], old?.[i]);
    if (repeats) laws--;
    gaps[i] = rewards[i].mean;
    best += (i - best) & -(gaps[i] > gaps[best]);
  }
  const top = gaps[best];
  // A mean under `minimize`, or of categories, carries the rounding of the numbers that it came from.
  const given = meanGiven(arms[best]) ?? Math.max(-family.low, family.high);
  const rounding = 2 * ROUNDING * Math.max(Math.abs(top), Math.abs(given));
  let furthest = 0;
  let gapSum = 0;
  let behind = 0;
  for (let i = 0; i < k; i++) {
    const gap = top - gaps[i];
    gaps[i] = gap * +(gap > rounding);
    gapSum += gaps[i];
    behind += +(gap > rounding);
    furthest += (i - furthest) & -(gaps[i] > gaps[furthest]);
  }
  let nearest = furthest;
  for (let i = 0; i < k; i++) nearest += (i - nearest) & -(+(gaps[i] < gaps[nearest]) & +(gaps[i] > 0));
  const maxGap = gaps[furthest];
  const isPac = !Number.isNaN(epsilon);
  const losses = isPac ? gaps.map((gap) => +(gap > epsilon + rounding + ROUNDING * epsilon)) : gaps;
  const badArms = isPac ? total(losses) : behind;
  const maxLoss = isPac ? Math.min(badArms, 1) : maxGap;
  const range = isPac ? 1 : maxGap;
  return { arms, rewards, gaps, losses, minGap: gaps[nearest], gapSum, maxLoss, range, badArms, best, laws };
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
