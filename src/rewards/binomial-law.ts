import { logBetaCdf, logBinomialTerm } from '../math/beta.js';
import type { SumLaw } from './family.js';

export class BinomialLaw implements SumLaw {
  readonly discrete = true;
  readonly low: number;
  readonly high: number;
  readonly centre: number;
  readonly spread: number;

  constructor(
    private readonly n: number,
    private readonly p: number,
  ) {
    this.low = p === 1 ? n : 0;
    this.high = p === 0 ? 0 : n;
    this.centre = n * p;
    this.spread = Math.sqrt(n * p * (1 - p));
  }

  logDensity(x: number): number {
    return x < this.low || x > this.high ? -Infinity : logBinomialTerm(x, this.n - x, this.p, 1 - this.p);
  }

  logAtMost(x: number): number {
    if (x >= this.high) return 0;
    return x < this.low ? -Infinity : logBetaCdf(this.n - x, x + 1, 1 - this.p, this.p);
  }

  logAtLeast(x: number): number {
    if (x <= this.low) return 0;
    return x > this.high ? -Infinity : logBetaCdf(x, this.n - x + 1, this.p, 1 - this.p);
  }
}
