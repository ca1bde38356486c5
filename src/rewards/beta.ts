import { BetaStrips, STRIPS } from '../random/beta-strips.js';
import { beta as drawBeta } from '../random/gamma.js';
import type { Random } from '../random/generator.js';
import { boundedFamily } from './bounded.js';
import type { FamilyDefinition, Reward, Sampler } from './family.js';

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

  /** It too draws every reward. */
  sampler(n: number, room: number): Sampler | undefined {
    if (room < 2 * STRIPS || this.concentration > 500) return undefined;
    const strips = new BetaStrips(this.mean * this.concentration, (1 - this.mean) * this.concentration);
    const draw = (random: Random): number => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += strips.draw(random);
      return sum;
    };
    return {
      draw,
      fill(random, sums, count) {
        for (let i = 0; i < count; i++) sums[i] = draw(random);
      },
    };
  }
}

export const beta: FamilyDefinition = {
  name: 'beta',
  about: 'Continuous rewards in [0, 1]',
  options: { concentration: { about: 'a + b of Beta(a, b); higher is less noisy', default: 2, above: 0 } },
  means: { low: 0, high: 1, open: true },
  centre: 0.5,
  offers: [],
  cost: { sum: 40, pull: 40 },
  create: ({ concentration }) => boundedFamily(0, 1, (mean) => new Beta(mean as number, concentration as number)),
};
