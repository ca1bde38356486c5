import type { Bandit, Chance } from '../algorithm.js';

/** What an algorithm has seen of each arm. */
export class History {
  readonly counts: Float64Array;
  readonly means: Float64Array;
  private readonly sums: Float64Array;
  /** The pulls of all arms. */
  time = 0;

  constructor(arms: number) {
    this.counts = new Float64Array(arms);
    this.means = new Float64Array(arms);
    this.sums = new Float64Array(arms);
  }

  /** Forgets the last replicate and pulls each arm once. */
  start(bandit: Bandit): void {
    this.counts.fill(0);
    this.sums.fill(0);
    this.time = 0;
    for (let arm = 0; arm < this.counts.length; arm++) this.pull(bandit, arm);
  }

  pull(bandit: Bandit, arm: number): void {
    this.sums[arm] += bandit.pull(arm, 1);
    this.means[arm] = this.sums[arm] / ++this.counts[arm];
    this.time++;
  }
}

/** The position of the highest score, ties broken uniformly. */
export function argmax(scores: Float64Array, random: Chance, count = scores.length): number {
  let top = -Infinity;
  let first = 0;
  let ties = 0;
  for (let i = 0; i < count; i++) {
    if (scores[i] > top) {
      top = scores[i];
      first = i;
      ties = 1;
    } else if (scores[i] === top) ties++;
  }
  for (let skips = ties > 1 ? random.integer(ties) : 0; skips > 0; skips--) first = scores.indexOf(top, first + 1);
  return first;
}
