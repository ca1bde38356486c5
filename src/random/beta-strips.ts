import { AliasTable } from './alias.js';
import type { Random } from './generator.js';

export const STRIPS = 128;

const power = (x: number, exponent: number): number => Math.exp(exponent * Math.log(x));

/**
 * Beta(a, b) for many draws, by rejection from a staircase over equal strips. Under a strip's floor a point
 * is surely accepted, which is nearly always. The density can be infinite at 0 and 1, so the end strips have a power
 * law for a roof. The strips must be narrow beside the law's spread, which holds for a + b up to some hundreds.
 */
export class BetaStrips {
  private readonly floors: number[] = [];
  private readonly roofs: number[] = [];
  /** Picks the part of a strip under its floor, or from STRIPS on, the part between its floor and its roof. */
  private readonly parts: AliasTable;

  constructor(
    private readonly a: number,
    private readonly b: number,
  ) {
    const turningPoint = (a - 1) / (a + b - 2);
    const between: number[] = [];
    for (let strip = 0; strip < STRIPS; strip++) {
      const [left, right] = [strip / STRIPS, (strip + 1) / STRIPS];
      const points = turningPoint > left && turningPoint < right ? [left, right, turningPoint] : [left, right];
      const isEnd = strip === 0 || strip === STRIPS - 1;
      const [near, far] = strip === 0 ? [a, b] : [b, a];
      const heights = isEnd ? [1, power(1 - 1 / STRIPS, far - 1)] : points.map((x) => this.density(x));
      this.floors.push(isEnd ? 0 : Math.min(...heights));
      this.roofs.push(Math.max(...heights));
      between.push((this.roofs[strip] - this.floors[strip]) * (isEnd ? power(1 / STRIPS, near - 1) / near : 1));
    }
    this.parts = new AliasTable([...this.floors, ...between]);
  }

  private density(x: number): number {
    return Math.exp((this.a - 1) * Math.log(x) + (this.b - 1) * Math.log1p(-x));
  }

  draw(random: Random): number {
    const part = this.parts.draw(random);
    return part < STRIPS
      ? (part + 0.5 + (random.word() + 0.5) / 4294967296) / STRIPS
      : this.test(random, part - STRIPS);
  }

  private test(random: Random, strip: number): number {
    const { a, b, floors, roofs } = this;
    const height = floors[strip] + random.uniform() * (roofs[strip] - floors[strip]);
    if (strip > 0 && strip < STRIPS - 1) {
      const x = (strip + random.uniform()) / STRIPS;
      return height < this.density(x) ? x : this.draw(random);
    }
    const fromEnd = power(random.uniform(), 1 / (strip === 0 ? a : b)) / STRIPS;
    if (height >= power(1 - fromEnd, (strip === 0 ? b : a) - 1)) return this.draw(random);
    return strip === 0 ? fromEnd : 1 - fromEnd;
  }
}
