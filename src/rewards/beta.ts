import { beta as drawBeta } from '../random/gamma.js';
import type { Random } from '../random/generator.js';
import { boundedFamily } from './bounded.js';
import type { FamilyDefinition, Reward } from './family.js';

class Beta implements Reward {
  constructor(
    readonly mean: number,
    private readonly concentration: number,
  ) {}

  pulls(random: Random, n: number): number {
    const a = this.mean * this.concentration;
    const b = (1 - this.mean) * this.concentration;
    let sum = 0;
    for (let i = 0; i < n; i++) sum += drawBeta(random, a, b);
    return sum;
  }

  /** A sum of betas has no closed law. */
  sum(random: Random, n: number): number {
    return this.pulls(random, n);
  }
}

export const beta: FamilyDefinition = {
  name: 'beta',
  about: 'Continuous rewards in [0, 1]',
  options: { concentration: { about: 'a + b of Beta(a, b); higher is less noisy', default: 2 } },
  means: { low: 0, high: 1, open: true },
  centre: 0.5,
  offers: [],
  cost: { sum: 80, pull: 80 },
  create: ({ concentration }) => boundedFamily(0, 1, (mean) => new Beta(mean as number, concentration as number)),
};
