import { deviance } from '../math/divergence.js';
import type { Random } from './generator.js';
import { normal } from './normal.js';

/** Marsaglia and Tsang (2000), for a shape of at least 1. The last test is a deviance, so it holds at any shape. */
export function gamma(random: Random, shape: number): number {
  const d = shape - 1 / 3;
  const c = 1 / Math.sqrt(9 * d);
  for (;;) {
    const z = normal(random);
    const t = c * z;
    if (t <= -1) continue;
    const cube = (1 + t) * (1 + t) * (1 + t);
    const u = random.uniform();
    if (u < 1 - 0.0331 * z * z * z * z) return d * cube;
    if (Math.log(u) < 0.5 * z * z - d * deviance(1, cube, -t * (3 + t * (3 + t)))) return d * cube;
  }
}

/** A shape below 1 is boosted by U^(1/shape), which is kept as a logarithm because it can underflow. */
export function beta(random: Random, a: number, b: number): number {
  const ratio = gamma(random, b < 1 ? b + 1 : b) / gamma(random, a < 1 ? a + 1 : a);
  const boost = (b < 1 ? Math.log(random.uniform()) / b : 0) - (a < 1 ? Math.log(random.uniform()) / a : 0);
  return 1 / (1 + (boost === 0 ? ratio : ratio * Math.exp(boost)));
}
