import type { Random } from '../../../src/random/generator.js';
import { fillRewards, type Reward, type Sampler } from '../../../src/rewards/family.js';

/** Where a bandit's rewards come from. `before` is the pulls that the arm has had. */
export interface Dealer {
  /** Deals single rewards ahead of their pulls. */
  deal(arm: number, before: number, random: Random, rewards: Float64Array, from: number, to: number): void;
  /** Is told how many of an arm's last deal were pulled. */
  used?(arm: number, rewards: Float64Array, from: number, to: number): void;
  sum(arm: number, before: number, random: Random, times: number): number;
}

/** Tables of sums pay for few arms and small batches, and only once an instance has had many replicates. */
const TABLED = { arms: 64, times: 512, fromReplicate: 64 };

/** The arms as they are. */
export class PlainDealer implements Dealer {
  /** By the size of a batch, then by arm; and those for the size last asked for. */
  private readonly tables: (Sampler | undefined)[][] = [];
  private row: (Sampler | undefined)[] | undefined = undefined;
  private times = 0;
  private isTabled = false;

  constructor(
    private readonly rewards: Reward[],
    private readonly drawsEach: boolean,
  ) {}

  start(replicate: number): this {
    this.isTabled = replicate >= TABLED.fromReplicate && this.rewards.length <= TABLED.arms && !this.drawsEach;
    this.times = 0;
    return this;
  }

  deal(arm: number, _: number, random: Random, rewards: Float64Array, from: number, to: number): void {
    fillRewards(this.rewards[arm], random, rewards, from, to);
  }

  sum(arm: number, _: number, random: Random, times: number): number {
    if (times !== this.times) this.turnTo(times);
    const table = this.row?.[arm];
    if (table) return table.draw(random);
    return this.drawsEach ? this.rewards[arm].pulls(random, times) : this.rewards[arm].sum(random, times);
  }

  /** Batches of one size come in runs, so their tables are found only when the size changes. */
  private turnTo(times: number): void {
    this.times = times;
    this.row = this.isTabled && times <= TABLED.times ? (this.tables[times] ?? this.tabulate(times)) : undefined;
  }

  private tabulate(times: number): (Sampler | undefined)[] {
    const tables = new Map([...new Set(this.rewards)].map((reward) => [reward, reward.sampler?.(times, TABLED.times)]));
    this.tables[times] = this.rewards.map((reward) => tables.get(reward));
    return this.tables[times];
  }
}
