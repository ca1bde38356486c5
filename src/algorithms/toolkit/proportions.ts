import { clamp, square } from '../../math/logs.js';
import type { Setting } from '../algorithm.js';

/**
 * The optimal proportions of Garivier and Kaufmann (2016), Theorem 5. With x_a the pulls of arm a for each pull of
 * the best, it solves g_a(x_a) = y for every a and Σ d(μ₁, c_a)/d(μ_a, c_a) = 1 together, by Newton's method from
 * the last solution.
 */
export class Proportions {
  /** x, which is 1 at the best arm, and its sum: the weights are x / total. */
  readonly shares: Float64Array;
  total = 0;
  /** y: the characteristic time T* is total / evidence. */
  evidence = 0;
  private readonly g: Float64Array;
  private readonly gSlope: Float64Array;
  private best = -1;

  constructor(private readonly setting: Pick<Setting, 'arms' | 'divergence' | 'variance'>) {
    this.shares = new Float64Array(setting.arms);
    this.g = new Float64Array(setting.arms);
    this.gSlope = new Float64Array(setting.arms);
  }

  forget(): void {
    this.best = -1;
  }

  /** `best` must be the one highest mean. The error left is about the square of the last change, `tolerance`. */
  solve(means: ArrayLike<number>, best: number, tolerance = 0.03): void {
    if (best !== this.best) this.guess(means, best);
    for (let step = 0; step < 100; step++) if (!(this.improve(means, best) > tolerance)) return;
  }

  /** Shares fall roughly as the squared gap. */
  private guess(means: ArrayLike<number>, best: number): void {
    const { shares } = this;
    let norm = 0;
    for (let a = 0; a < shares.length; a++) {
      shares[a] = a === best ? 0 : 1 / square(means[best] - means[a]);
      norm += square(shares[a]);
    }
    for (let a = 0; a < shares.length; a++) shares[a] /= Math.sqrt(norm);
    shares[best] = 1;
    this.best = best;
  }

  /** One step. Returns the largest relative change. */
  private improve(means: ArrayLike<number>, best: number): number {
    const { shares, g, gSlope } = this;
    const { divergence, variance } = this.setting;
    const top = means[best];
    let target = 1;
    let response = 0;
    for (let a = 0; a < shares.length; a++) {
      if (a === best) continue;
      const x = shares[a];
      const drop = (top - means[a]) / (1 + x);
      const pooled = means[a] + drop;
      const fromBest = divergence(top, pooled);
      const fromArm = divergence(means[a], pooled);
      g[a] = fromBest + x * fromArm;
      gSlope[a] = fromArm;
      const ratioPerG = (drop * drop * g[a]) / ((1 + x) * variance(pooled) * fromArm * fromArm * fromArm);
      target += ratioPerG * g[a] - fromBest / fromArm;
      response += ratioPerG;
    }
    this.evidence = target / response;
    let total = 1;
    let change = 0;
    for (let a = 0; a < shares.length; a++) {
      if (a === best) continue;
      const x = shares[a];
      shares[a] = clamp(x + (this.evidence - g[a]) / gSlope[a], x / 8, 2 * x + 0.25);
      change = Math.max(change, Math.abs(shares[a] / x - 1));
      total += shares[a];
    }
    this.total = total;
    if (Number.isNaN(total)) this.forget();
    return change;
  }
}
