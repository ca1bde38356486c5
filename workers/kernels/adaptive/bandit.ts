import type { Bandit } from '../../../src/algorithms/algorithm.js';
import { clamp, powerOfTwoAtMost } from '../../../src/math/logs.js';
import { Random, type StreamKey } from '../../../src/random/generator.js';
import type { Trace } from '../kernel.js';
import type { Dealer } from './dealer.js';

/** Thrown through an algorithm to end a replicate at its cap. It is no Error, since it needs no stack. */
export const CUT_OFF = Symbol('cut off');

export interface Limits {
  /** T. To pass it is the algorithm's fault. */
  budget: number;
  /** To pass either of these only cuts the replicate off. */
  pulls: number;
  calls: number;
}

/** An arm's rewards are dealt ahead: as many as it has had, within these limits, and within the room for all arms. */
const DEAL = { fewest: 32, most: 256, room: 1 << 21 };

export const isArm = (arm: unknown, arms: number): boolean =>
  typeof arm === 'number' && (arm | 0) === arm && arm >= 0 && arm < arms;

export const notAnArm = (arm: unknown, arms: number): string =>
  `${typeof arm === 'string' ? JSON.stringify(arm) : String(arm)}, but the arms are 0 to ${arms - 1}`;

/**
 * The arms of one replicate, in a random order, so that a leaning toward an index cannot pass for skill. Each arm's
 * single rewards have a stream of their own, so every algorithm meets the same ones. It counts every pull.
 */
export class ShuffledBandit implements Bandit {
  /** Why the replicate was stopped. It is kept in case the algorithm catches it. */
  stop: Error | typeof CUT_OFF | undefined = undefined;
  #pulls = 0.5;
  /** The pulls beyond one for each call. */
  #batched = 0.5;
  /** Up to this many pulls, no limit needs a look. */
  #free = 0.5;
  /** The true arm behind each one that the algorithm sees. All else here is in the algorithm's order. */
  readonly #order: Int32Array;
  readonly #stride: number;
  readonly #rewards: Float64Array;
  readonly #next: Int32Array;
  readonly #end: Int32Array;
  /** The single rewards dealt to each arm, and its pulls in batches. */
  readonly #dealt: Float64Array;
  readonly #summed: Float64Array;
  readonly #key = new Int32Array(4);
  readonly #ofArm = new Random();
  readonly #ofBatches = new Random();
  #dealer!: Dealer;
  #limits!: Limits;
  #trace: Trace | undefined;

  constructor(arms: number) {
    this.#stride = powerOfTwoAtMost(clamp(DEAL.room / arms, 2, DEAL.most));
    this.#rewards = new Float64Array(arms * this.#stride);
    [this.#order, this.#next, this.#end] = [0, 1, 2].map(() => new Int32Array(arms));
    [this.#dealt, this.#summed] = [0, 1].map(() => new Float64Array(arms));
  }

  /** Begins the replicate with this address. */
  start(
    key: StreamKey,
    instance: number,
    stream: number,
    replicate: number,
    dealer: Dealer,
    limits: Limits,
    trace?: Trace,
  ): void {
    const { state } = this.#ofBatches.seek(key, instance, stream, replicate);
    for (let i = 0; i < 4; i++) this.#key[i] = state[i];
    this.#ofBatches.shuffle(this.#order);
    for (let arm = 0; arm < this.#order.length; arm++) {
      this.#next[arm] = this.#end[arm] = arm * this.#stride;
      this.#dealt[arm] = this.#summed[arm] = 0;
    }
    this.#pulls = this.#batched = this.#free = 0;
    this.stop = undefined;
    this.#dealer = dealer;
    this.#limits = limits;
    this.#trace = trace;
  }

  /** Starts a further stream of this replicate, apart from all rewards. */
  seek(random: Random, use: number): Random {
    return random.seek(this.#key, -1, use, 0);
  }

  pull(arm: number, times = 1): number {
    if (times === 1 && typeof arm === 'number') {
      const at = this.#next[arm];
      if (at < this.#end[arm] && this.#pulls < this.#free) {
        this.#pulls++;
        this.#next[arm] = at + 1;
        return this.#rewards[at];
      }
    }
    return this.#checkedPull(arm, times);
  }

  #checkedPull(arm: number, times: number): number {
    const limits = this.#limits;
    const pulls = this.#pulls + times;
    const isLegal = isArm(arm, this.#order.length) && Number.isInteger(times) && times >= 0;
    if (!isLegal || pulls > limits.pulls || this.#pulls - this.#batched >= limits.calls) throw this.#halt(arm, times);
    let reward = 0;
    if (times === 1) reward = this.#single(arm);
    else {
      if (times > 0) reward = this.#dealer.sum(this.#order[arm], this.#countOf(arm), this.#ofBatches, times);
      this.#summed[arm] += times;
      this.#batched += times - 1;
      this.#free = 0;
    }
    this.#pulls = pulls;
    this.#trace?.(this.#order[arm], times, reward);
    return reward;
  }

  #single(arm: number): number {
    if (!this.#trace) this.#free = Math.min(this.#limits.pulls, this.#limits.calls + this.#batched);
    if (this.#next[arm] === this.#end[arm]) {
      const [from, dealt, trueArm] = [arm * this.#stride, this.#dealt[arm], this.#order[arm]];
      const size = Math.min(Math.max(dealt, DEAL.fewest), this.#stride);
      this.#dealer.used?.(trueArm, this.#rewards, from, this.#end[arm]);
      const random = this.#ofArm.seek(this.#key, trueArm, 0, dealt);
      this.#dealer.deal(trueArm, this.#countOf(arm), random, this.#rewards, from, from + size);
      this.#dealt[arm] = dealt + size;
      this.#next[arm] = from;
      this.#end[arm] = from + size;
    }
    return this.#rewards[this.#next[arm]++];
  }

  #halt(arm: number, times: number): unknown {
    const [arms, pulls, { budget }] = [this.#order.length, this.#pulls + times, this.#limits];
    if (!isArm(arm, arms)) this.stop = new Error(`pulled arm ${notAnArm(arm, arms)}`);
    else if (!(Number.isInteger(times) && times >= 0))
      this.stop = new Error(`asked for ${String(times)} pulls; that must be a whole number from 0`);
    else if (pulls > budget) this.stop = new Error(`asked for ${pulls} pulls in all, but the budget is ${budget}`);
    else this.stop ??= CUT_OFF;
    return this.stop;
  }

  #countOf(arm: number): number {
    return this.#summed[arm] + this.#dealt[arm] - (this.#end[arm] - this.#next[arm]);
  }

  get pulls(): number {
    return this.#pulls;
  }

  get calls(): number {
    return this.#pulls - this.#batched;
  }

  trueArm(arm: number): number {
    return this.#order[arm];
  }

  /** The sum over all pulls of a value of the true arm. Each arm's pulls are added to `counts`, if that is given. */
  sumOverPulls(values: readonly number[], counts?: Float64Array): number {
    let sum = 0;
    for (let arm = 0; arm < values.length; arm++) {
      const count = this.#countOf(arm);
      sum += count * values[this.#order[arm]];
      if (counts) counts[this.#order[arm]] += count;
    }
    return sum;
  }

  /** Tells the dealer how much of each last deal was pulled. */
  finish(): void {
    for (let arm = 0; this.#dealer.used && arm < this.#order.length; arm++) {
      this.#dealer.used(this.#order[arm], this.#rewards, arm * this.#stride, this.#next[arm]);
    }
  }
}
