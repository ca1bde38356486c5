import type { Bandit, Chance } from '../algorithm.js';

/** The arms that an elimination algorithm still holds, each with the sum of its rewards. */
export class Survivors {
  count = 0;
  readonly arms: Int32Array;
  readonly sums: Float64Array;
  private readonly sorted: Float64Array;

  constructor(arms: number) {
    this.arms = new Int32Array(arms);
    this.sums = new Float64Array(arms);
    this.sorted = new Float64Array(arms);
  }

  reset(): void {
    this.count = this.arms.length;
    for (let arm = 0; arm < this.count; arm++) this.arms[arm] = arm;
    this.forget();
  }

  forget(): void {
    this.sums.fill(0, 0, this.count);
  }

  /** Pulls each survivor this many times more, and returns the highest sum. */
  pullEach(bandit: Bandit, times: number): number {
    const { arms, sums, count } = this;
    let top = -Infinity;
    for (let i = 0; i < count; i++) {
      sums[i] += bandit.pull(arms[i], times);
      if (sums[i] > top) top = sums[i];
    }
    return top;
  }

  /** Keeps those whose sum is above the floor. */
  keepAbove(floor: number): void {
    for (let i = this.count - 1; i >= 0; i--) if (this.sums[i] <= floor) this.drop(i);
  }

  /** Keeps the `keep` highest sums, ties broken uniformly. */
  keepBest(keep: number, random: Chance): void {
    if (keep === this.count - 1) this.dropWorst(random);
    if (keep >= this.count) return;
    const { sums, sorted } = this;
    for (let i = 0; i < this.count; i++) sorted[i] = sums[i];
    const cut = sorted.subarray(0, this.count).sort()[this.count - keep - 1];
    let tied = 0;
    for (let i = this.count - 1; i >= 0; i--) {
      if (sums[i] < cut) this.drop(i);
      else if (sums[i] === cut) tied++;
    }
    for (let i = this.count - 1; this.count > keep; i--) {
      if (sums[i] !== cut) continue;
      const surplus = this.count - keep;
      if (surplus === tied || random.integer(tied) < surplus) this.drop(i);
      tied--;
    }
  }

  private dropWorst(random: Chance): void {
    const { sums, count } = this;
    let worst = 0;
    let ties = 1;
    for (let i = 1; i < count; i++) {
      if (sums[i] > sums[worst]) continue;
      ties = sums[i] < sums[worst] ? 1 : ties + 1;
      if (ties === 1 || random.integer(ties) === 0) worst = i;
    }
    this.drop(worst);
  }

  private drop(position: number): void {
    this.count--;
    this.arms[position] = this.arms[this.count];
    this.sums[position] = this.sums[this.count];
  }
}
