import type { Instance } from '../instances/instance.js';
import { BATCH, type Random } from '../random/generator.js';
import type { FamilyDefinition, Reward, Sampler } from '../rewards/family.js';
import { countLoss, emptyTally, type Tally } from '../stats/tally.js';
import type { Kernel } from './kernel.js';
import { roomFor, sumCost } from './samplers.js';

const sums = new Float64Array(BATCH);
const highest = new Float64Array(BATCH);
const leaders = new Int32Array(BATCH);
const ties = new Int32Array(BATCH);

/** Lets `arm` challenge each replicate's leader. The t-th arm to share the lead takes it with chance 1/t. */
function challenge(random: Random, arm: number, count: number): void {
  for (let i = 0; i < count; i++) {
    const sum = sums[i];
    if (sum < highest[i]) continue;
    if (sum > highest[i]) {
      highest[i] = sum;
      leaders[i] = arm;
      ties[i] = 1;
    } else if (random.integer(++ties[i]) === 0) leaders[i] = arm;
  }
}

export const plainWork = (method: string, family: FamilyDefinition, n: number, arms: number, laws: number): number =>
  arms * (method === 'sums' ? sumCost(family, n, laws) : 10 + n * family.cost.pull);

/** Equal allocation as it is stated: n pulls of each arm. It draws one arm at a time, across all replicates. */
export class PlainKernel implements Kernel {
  readonly logRange: number;
  readonly work: number;
  private room = 0;
  private tables: Map<Reward, Sampler | undefined> | undefined = undefined;

  constructor(
    readonly method: 'sums' | 'pulls',
    private readonly instance: Instance,
    private readonly n: number,
    family: FamilyDefinition,
  ) {
    const { rewards, range, laws } = instance;
    this.logRange = Math.log(range);
    this.work = plainWork(method, family, n, rewards.length, laws);
  }

  private tablesFor(count: number): typeof this.tables {
    const { rewards, laws } = this.instance;
    const room = this.method === 'sums' ? roomFor((count * rewards.length) / laws, laws) : 0;
    if (room === 0) return undefined;
    if (room !== this.room) {
      this.tables = new Map([...new Set(rewards)].map((reward) => [reward, reward.sampler?.(this.n, room)]));
    }
    this.room = room;
    return this.tables;
  }

  run(random: Random, count: number): Tally {
    const { rewards, losses, range } = this.instance;
    const { n } = this;
    const eachPull = this.method === 'pulls';
    const tables = this.tablesFor(count);
    for (let i = 0; i < count; i++) highest[i] = -Infinity;
    for (let arm = 0; arm < rewards.length; arm++) {
      const reward = rewards[arm];
      const table = tables?.get(reward);
      if (table) table.fill(random, sums, count);
      else for (let i = 0; i < count; i++) sums[i] = eachPull ? reward.pulls(random, n) : reward.sum(random, n);
      challenge(random, arm, count);
    }
    const tally = emptyTally(count);
    for (let i = 0; i < count; i++) {
      const loss = losses[leaders[i]];
      if (loss > 0) countLoss(tally, loss / range, 1 / range);
    }
    tally.work = count * this.work;
    return tally;
  }
}
