import { type EqualAllocation, type Problem, type Setting, square } from '../toolkit/index.js';

let near = new Float64Array(64);

/** Copies the gaps above 0 and below `limit` to `near`, with no branch to mispredict, and returns their number. */
function gather(gaps: ArrayLike<number>, count: number, limit: number): number {
  if (near.length < count) near = new Float64Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    const gap = gaps[i];
    near[found] = gap;
    found += +(gap < limit) & +(gap > 0);
  }
  return found;
}

/** The built-in sort costs more than a few values do. */
function sortNear(count: number): void {
  if (count > 16) near.subarray(0, count).sort();
  for (let i = 1; i < count; i++) {
    const gap = near[i];
    let j = i;
    for (; j > 0 && near[j - 1] > gap; j--) near[j] = near[j - 1];
    near[j] = gap;
  }
}

/** ln of min over x ≥ 0 of x + Σ_{Δ > x} Δ·exp(−nΔ²/4σ²), proved in docs/methods.md. */
export function logUniformBound({ gaps, minGap, sigma }: Problem, n: number): number {
  if (minGap === 0) return -Infinity;
  const rate = n / (4 * sigma * sigma);

  // The value at x = 0, with the largest exponential taken out so that the sum cannot underflow.
  const terms = gather(gaps, gaps.length, Math.sqrt(square(minGap) * (1 + 1e-14) + 33 / rate));
  let scaled = 0;
  for (let i = 0; i < terms; i++) scaled += near[i] * Math.exp(rate * (minGap - near[i]) * (minGap + near[i]));
  let tail = scaled * Math.exp(-rate * square(minGap));
  if (tail <= minGap) return Math.log(scaled) - rate * square(minGap);

  // The minimum is at 0 or at a gap, and only a gap below the value at 0 can improve on it.
  let bound = tail;
  const candidates = gather(near, terms, bound);
  sortNear(candidates);
  for (let i = 0; i < candidates && near[i] < bound; i++) {
    tail -= near[i] * Math.exp(-rate * square(near[i]));
    bound = Math.min(bound, near[i] + Math.max(tail, 0));
  }
  return Math.log(bound);
}

const pullsPerArm = ({ arms, budget }: Setting): number => Math.floor(budget / arms);

export const uniform: EqualAllocation = {
  name: 'uniform',
  goal: 'regret',
  about: 'Uniform exploration: pull each arm ⌊T/k⌋ times and recommend the highest mean',
  pullsPerArm,
  logBound: (problem) => logUniformBound(problem, pullsPerArm(problem)),
  worstCase: (setting) => ({
    sharp: setting.sigma * Math.sqrt((2 * Math.log(setting.arms)) / pullsPerArm(setting)),
    lecture: 2 * setting.sigma * Math.sqrt((setting.arms * Math.log(setting.arms)) / setting.budget),
  }),
};
