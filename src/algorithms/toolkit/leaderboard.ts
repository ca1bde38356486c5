import { powerOfTwoAtMost } from '../../math/logs.js';
import type { Chance } from '../algorithm.js';

/**
 * Finds the arm with the highest index, ties broken uniformly. An index is the line `base + slope·time`, as a
 * confidence bound is in the square root of its threshold. Time must not fall until every arm has been set anew.
 */
export interface Leaderboard {
  set(arm: number, base: number, slope?: number): void;
  best(random: Chance, time?: number): number;
}

/** For few arms, looking at all of them is quickest. */
class Scan implements Leaderboard {
  private readonly lines: Float64Array;
  private readonly tied: Int32Array;
  /** An arm that came close last time. Few arms beat it, so a scan that starts from its index rarely branches. */
  private runnerUp = 0;

  constructor(arms: number) {
    this.lines = new Float64Array(2 * arms);
    this.tied = new Int32Array(arms + 1);
  }

  set(arm: number, base: number, slope = 0): void {
    this.lines[2 * arm] = base;
    this.lines[2 * arm + 1] = slope;
  }

  best(random: Chance, time = 0): number {
    const { lines, tied } = this;
    let { runnerUp } = this;
    let top = lines[2 * runnerUp] + lines[2 * runnerUp + 1] * time;
    let ties = 0;
    for (let at = 0; at < lines.length; at += 2) {
      const index = lines[at] + lines[at + 1] * time;
      if (index < top) continue;
      runnerUp = tied[0];
      ties &= +(index > top) - 1;
      tied[ties++] = at >> 1;
      top = index;
    }
    const pick = ties > 1 ? random.integer(ties) : 0;
    this.runnerUp = ties > 1 ? tied[+(pick === 0)] : runnerUp;
    return tied[pick];
  }
}

/** A kinetic tournament (Basch, Guibas and Hershberger 1999): a match is replayed only once its result may have changed. */
class Tournament implements Leaderboard {
  private readonly leaves: number;
  /** For each match: its winner's line, how many arms share the win, how many of those are on its left, and until when. */
  private readonly base: Float64Array;
  private readonly slope: Float64Array;
  private readonly winners: Int32Array;
  private readonly onLeft: Int32Array;
  private readonly expiry: Float64Array;

  constructor(arms: number) {
    this.leaves = 2 * powerOfTwoAtMost(arms - 1);
    const size = 2 * this.leaves;
    this.base = new Float64Array(size).fill(-Infinity);
    this.slope = new Float64Array(size);
    this.winners = new Int32Array(size).fill(1, this.leaves, this.leaves + arms);
    this.onLeft = new Int32Array(size);
    this.expiry = new Float64Array(size).fill(Infinity);
  }

  set(arm: number, base: number, slope = 0): void {
    const leaf = this.leaves + arm;
    this.base[leaf] = base;
    this.slope[leaf] = slope;
    for (let match = leaf >> 1; match > 0 && this.expiry[match] > -Infinity; match >>= 1)
      this.expiry[match] = -Infinity;
  }

  private replay(match: number, time: number): void {
    const { base, slope, winners, expiry } = this;
    const left = 2 * match;
    const right = left + 1;
    if (expiry[left] <= time) this.replay(left, time);
    if (expiry[right] <= time) this.replay(right, time);
    const leftIndex = base[left] + slope[left] * time;
    const rightIndex = base[right] + slope[right] * time;
    const winner = left + +(rightIndex > leftIndex);
    const loser = winner ^ 1;
    let until = Infinity;
    if (leftIndex === rightIndex && slope[left] !== slope[right]) until = time;
    else if (slope[loser] > slope[winner]) until = (base[winner] - base[loser]) / (slope[loser] - slope[winner]);
    this.onLeft[match] = winners[left] * +(leftIndex >= rightIndex);
    winners[match] = this.onLeft[match] + winners[right] * +(rightIndex >= leftIndex);
    base[match] = base[winner];
    slope[match] = slope[winner];
    expiry[match] = Math.min(until, expiry[left], expiry[right]);
  }

  best(random: Chance, time = 0): number {
    if (this.expiry[1] <= time) this.replay(1, time);
    let rank = this.winners[1] > 1 ? random.integer(this.winners[1]) : 0;
    let match = 1;
    while (match < this.leaves) {
      const goesRight = +(rank >= this.onLeft[match]);
      rank -= goesRight * this.onLeft[match];
      match = 2 * match + goesRight;
    }
    return match - this.leaves;
  }
}

export const leaderboard = (arms: number): Leaderboard => (arms <= 64 ? new Scan(arms) : new Tournament(arms));
