import { type EqualAllocation, type Setting, square } from '../toolkit/index.js';

/** ln of min over x ≥ 0 of x + Σ_{Δ > x} Δ·exp(−nΔ²/4σ²), proved in docs/methods.md. */
export function logUniformBound(gaps: readonly number[], n: number, sigma: number): number {
  const rate = n / (4 * sigma * sigma);
  let least = Infinity;
  for (const gap of gaps) if (gap > 0 && gap < least) least = gap;
  if (least === Infinity) return -Infinity;

  // The value at x = 0, with the largest exponential taken out so that the sum cannot underflow.
  let scaled = 0;
  for (const gap of gaps) {
    const exponent = rate * (least - gap) * (least + gap);
    if (gap > 0 && (exponent > -38 || gap > 1e3 * least)) scaled += gap * Math.exp(exponent);
  }
  let tail = scaled * Math.exp(-rate * square(least));
  if (tail <= least) return Math.log(scaled) - rate * square(least);

  // The minimum is at 0 or at a gap, and only a gap below the value at 0 can improve on it.
  let bound = tail;
  const candidates = gaps.filter((gap) => gap > 0 && gap < bound);
  for (const gap of candidates.length > 1 ? candidates.sort((a, b) => a - b) : candidates) {
    tail -= gap * Math.exp(-rate * square(gap));
    bound = Math.min(bound, gap + Math.max(tail, 0));
  }
  return Math.log(bound);
}

const pullsPerArm = ({ arms, budget }: Setting): number => Math.floor(budget / arms);

export const uniform: EqualAllocation = {
  name: 'uniform',
  goal: 'regret',
  about: 'Uniform exploration: pull each arm ⌊T/k⌋ times and recommend the highest mean',
  pullsPerArm,
  logBound: (problem) => logUniformBound(problem.gaps, pullsPerArm(problem), problem.sigma),
  worstCase: (setting) => ({
    sharp: setting.sigma * Math.sqrt((2 * Math.log(setting.arms)) / pullsPerArm(setting)),
    lecture: 2 * setting.sigma * Math.sqrt((setting.arms * Math.log(setting.arms)) / setting.budget),
  }),
};
