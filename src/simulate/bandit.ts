import type { Bandit } from '../algorithms/algorithm.js';
import type { Instance } from '../experiment/instance.js';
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

const isArm = (arm: unknown, arms: number): boolean =>
  typeof arm === 'number' && (arm | 0) === arm && arm >= 0 && arm < arms;

const notAnArm = (arm: unknown, arms: number): string =>
  `${typeof arm === 'string' ? JSON.stringify(arm) : String(arm)}, but the arms are 0 to ${arms - 1}`;

export function checkRecommended(arm: number, arms: number): number {
  if (isArm(arm, arms)) return arm;
  throw new Error(`recommended arm ${notAnArm(arm, arms)}`);
}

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
  /** By the size of a batch, then by arm; and those for the size last asked for. */
  readonly #tables: (Sampler | undefined)[][] = [];
  #row: (Sampler | undefined)[] | undefined;
  #times = 1;
  #random!: Random;
  #tabled = false;
  #budget = 0.5;
  #mostPulls = 0.5;
  #mostCalls = 0.5;

  constructor({ rewards, gaps }: Instance, eachPull: boolean) {
    this.#rewards = rewards;
    this.#gaps = gaps;
    this.#eachPull = eachPull;
  }

  /** Begins a replicate. Tables pay where a block has many. */
  start(random: Random, limits: Limits, tabled: boolean): void {
    this.pulls = this.calls = this.pulledGaps = 0;
    this.stop = undefined;
    this.#random = random;
    this.#tabled = tabled && !this.#eachPull;
    this.#times = 1;
    this.#budget = limits.budget;
    this.#mostPulls = Math.min(limits.budget, limits.pulls);
    this.#mostCalls = limits.calls;
  }

  pull(arm: number, times = 1): number {
    if (times !== this.#times) this.#turnTo(times);
    const pulls = this.pulls + times;
    const rewards = this.#rewards;
    if (!isArm(arm, rewards.length) || pulls > this.#mostPulls || ++this.calls > this.#mostCalls)
      throw this.#halt(arm, pulls);
    this.pulls = pulls;
    this.pulledGaps += times * this.#gaps[arm];
    if (times === 1) return rewards[arm].pulls(this.#random, 1);
    const table = this.#row?.[arm];
    return table ? table.draw(this.#random) : this.#sum(rewards[arm], times);
  }

  /** Batches of one size come in runs, so the size is checked and its tables found only when it changes. */
  #turnTo(times: number): void {
    if (!(Number.isInteger(times) && times >= 0)) {
      this.stop = new Error(`asked for ${String(times)} pulls; that must be a whole number from 0`);
      throw this.stop;
    }
    const tabled = this.#tabled && times > 1 && times <= LONGEST_TABLED;
    if (tabled) this.#tables[times] ??= this.#rewards.map((reward) => reward.sampler?.(times, LONGEST_TABLED));
    this.#row = tabled ? this.#tables[times] : undefined;
    this.#times = times;
  }

  #sum(reward: Reward, times: number): number {
    if (times === 0) return 0;
    return this.#eachPull ? reward.pulls(this.#random, times) : reward.sum(this.#random, times);
  }

  #halt(arm: number, pulls: number): unknown {
    const arms = this.#rewards.length;
    if (!isArm(arm, arms)) this.stop = new Error(`pulled arm ${notAnArm(arm, arms)}`);
    else if (pulls > this.#budget)
      this.stop = new Error(`asked for ${pulls} pulls in all, but the budget is ${this.#budget}`);
    else this.stop ??= CUT_OFF;
    return this.stop;
  }
}
