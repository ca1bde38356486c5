import type { Bandit } from '../algorithms/algorithm.js';
import type { Instance } from '../instances/instance.js';
import type { Random } from '../random/generator.js';
import type { Reward, Sampler } from '../rewards/family.js';

/** Thrown through an algorithm to end a replicate at its cap. It is no Error, since it needs no stack. */
export const CUT_OFF = Symbol('cut off');

export interface Limits {
  /** T. To pass it is the algorithm's fault. */
  budget: number;
  /** To pass either of these only cuts the replicate off. */
  pulls: number;
  calls: number;
}

const LONGEST_TABLED = 512;

export const isArm = (arm: unknown, arms: number): boolean =>
  typeof arm === 'number' && (arm | 0) === arm && arm >= 0 && arm < arms;

export const notAnArm = (arm: unknown, arms: number): string =>
  `${typeof arm === 'string' ? JSON.stringify(arm) : String(arm)}, but the arms are 0 to ${arms - 1}`;

/** The arms of one instance. It counts every pull, so no algorithm has to be trusted to. */
export class CountingBandit implements Bandit {
  pulls = 0.5;
  calls = 0.5;
  pulledGaps = 0.5;
  /** Why the replicate was stopped. It is kept in case the algorithm catches it. */
  stop: Error | typeof CUT_OFF | undefined = undefined;
  readonly #rewards: Reward[];
  readonly #gaps: number[];
  readonly #eachPull: boolean;
  readonly #tables: (Sampler | null | undefined)[][];
  #random: Random | undefined;
  #tabled = false;
  #budget = 0.5;
  #mostPulls = 0.5;
  #mostCalls = 0.5;

  constructor({ rewards, gaps }: Instance, eachPull: boolean) {
    this.#rewards = rewards;
    this.#gaps = gaps;
    this.#eachPull = eachPull;
    this.#tables = [];
  }

  /** Begins a replicate. Tables pay where a block has many. */
  start(random: Random, limits: Limits, tabled: boolean): void {
    this.pulls = this.calls = this.pulledGaps = 0;
    this.stop = undefined;
    this.#random = random;
    this.#tabled = tabled;
    this.#budget = limits.budget;
    this.#mostPulls = Math.min(limits.budget, limits.pulls);
    this.#mostCalls = limits.calls;
  }

  pull(arm: number, times = 1): number {
    const pulls = this.pulls + times;
    const legal = isArm(arm, this.#rewards.length) && (times === 1 || (Number.isInteger(times) && times >= 0));
    if (!legal || pulls > this.#mostPulls || ++this.calls > this.#mostCalls) throw this.#halt(arm, times);
    this.pulls = pulls;
    this.pulledGaps += times * this.#gaps[arm];
    return times === 1 ? this.#rewards[arm].pulls(this.#random as Random, 1) : this.#sum(arm, times);
  }

  #sum(arm: number, times: number): number {
    const reward = this.#rewards[arm];
    const random = this.#random as Random;
    if (times === 0) return 0;
    if (this.#eachPull) return reward.pulls(random, times);
    if (!this.#tabled || times > LONGEST_TABLED) return reward.sum(random, times);
    const table = this.#tables[arm]?.[times];
    if (table) return table.draw(random);
    if (table === null) return reward.sum(random, times);
    this.#tables[arm] ??= new Array(LONGEST_TABLED + 1);
    this.#tables[arm][times] = reward.sampler?.(times, LONGEST_TABLED) ?? null;
    return this.#sum(arm, times);
  }

  #halt(arm: number, times: number): unknown {
    const arms = this.#rewards.length;
    if (!isArm(arm, arms)) this.stop = new Error(`pulled arm ${notAnArm(arm, arms)}`);
    else if (!(Number.isInteger(times) && times >= 0)) {
      this.stop = new Error(`asked for ${String(times)} pulls; that must be a whole number from 0`);
    } else if (this.pulls + times > this.#budget) {
      this.stop = new Error(`asked for ${this.pulls + times} pulls in all, but the budget is ${this.#budget}`);
    } else this.stop ??= CUT_OFF;
    return this.stop;
  }
}
