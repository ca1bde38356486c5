import type { Instance } from '../experiment/instance.js';
import { BATCH, type Random } from '../random/generator.js';
import type { Family, FamilyDefinition, Reward, Sampler } from '../rewards/family.js';
import { countLoss, emptyTally, type Tally } from '../stats/tally.js';
import type { Kernel } from './kernel.js';
import { hasTables, roomFor, sumCost } from './samplers.js';

const sums = new Float64Array(BATCH);
const highest = new Float64Array(BATCH);
const leaders = new Int32Array(BATCH);
const ties = new Int32Array(BATCH);

/** Lets `arm` challenge the leader of replicate i. The t-th arm to share the lead takes it with chance 1/t. */
function challenge(random: Random, arm: number, i: number, sum: number): void {
  if (sum < highest[i]) return;
  if (sum > highest[i]) {
    highest[i] = sum;
    leaders[i] = arm;
    ties[i] = 1;
  } else if (random.integer(++ties[i]) === 0) leaders[i] = arm;
}

const contenders = new Int32Array(BATCH + 1);

/** Most sums lose, so a first pass without a branch picks out those that do not. */
function challengeAll(random: Random, arm: number, table: Sampler, count: number): void {
  table.fill(random, sums, count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    contenders[found] = i;
    found += +(sums[i] >= highest[i]);
  }
  for (let j = 0; j < found; j++) challenge(random, arm, contenders[j], sums[contenders[j]]);
}

/** Roughly the nanoseconds that one arm takes in one replicate. */
export function armWork(method: string, family: FamilyDefinition, n: number, laws: number, typical?: Reward): number {
  return method === 'sums' ? sumCost(family, n, laws, typical) : 10 + n * family.cost.pull;
}

/** How many whole draws the arms of a large instance are worth, when those far behind are dismissed at a glance. */
function drawsNeeded({ gaps, rewards, best }: Instance, n: number, { variance }: Family): number {
  const reach = 3.3 * Math.sqrt(variance(rewards[best].mean) / n) + 1 / n;
  return gaps.reduce((draws, gap) => draws + (gap < reach ? 1 : 0.15), 0);
}

/** Equal allocation as it is stated: n pulls of each arm. An arm with a table is drawn for all replicates at once. */
export class PlainKernel implements Kernel {
  readonly logRange: number;
  readonly work: number;
  /** How often one replicate reads an arm's table. A family with no law for a sum tables its single rewards. */
  private readonly tableUses: number;
  private room = 0;
  private tables: Map<Reward, Sampler | undefined> | undefined = undefined;

  constructor(
    readonly method: 'sums' | 'pulls',
    private readonly instance: Instance,
    private readonly n: number,
    family: Family,
    definition: FamilyDefinition,
  ) {
    const { rewards, range, laws, best } = instance;
    this.tableUses = method === 'sums' ? 1 : definition.offers.includes('sums') ? 0 : n;
    this.logRange = Math.log(range);
    const dismisses = laws > 64 && method === 'sums' && rewards[best].contender && !hasTables(definition, n, laws);
    const draws = dismisses ? drawsNeeded(instance, n, family) : rewards.length;
    this.work = draws * armWork(method, definition, n, laws, rewards[best]);
  }

  private tablesFor(count: number): typeof this.tables {
    const { rewards, laws } = this.instance;
    const room = roomFor((count * this.tableUses * rewards.length) / laws, laws);
    if (room === 0) return undefined;
    if (room !== this.room) {
      this.tables = new Map([...new Set(rewards)].map((reward) => [reward, reward.sampler?.(this.n, room)]));
    }
    this.room = room;
    return this.tables;
  }

  /** Draws the arms that have no table, for replicate i. The best goes first: a high lead dismisses others sooner. */
  private race(random: Random, i: number, tables: typeof this.tables): void {
    const { rewards, best } = this.instance;
    const { n } = this;
    const eachPull = this.method === 'pulls';
    let lead = highest[i];
    for (let turn = 0; turn < rewards.length; turn++) {
      const arm = turn === 0 ? best : turn === best ? 0 : turn;
      const reward = rewards[arm];
      if (tables?.get(reward)) continue;
      const sum = eachPull ? reward.pulls(random, n) : (reward.contender?.(random, n, lead) ?? reward.sum(random, n));
      if (sum < lead) continue;
      challenge(random, arm, i, sum);
      lead = sum;
    }
  }

  run(random: Random, count: number): Tally {
    const { rewards, losses, range } = this.instance;
    const tables = this.tablesFor(count);
    let untabled = rewards.length;
    for (let i = 0; i < count; i++) highest[i] = -Infinity;
    for (let arm = 0; tables && arm < rewards.length; arm++) {
      const table = tables.get(rewards[arm]);
      if (table) challengeAll(random, arm, table, count);
      untabled -= +(table !== undefined);
    }
    for (let i = 0; untabled > 0 && i < count; i++)
      this.race(random, i, untabled < rewards.length ? tables : undefined);
    const tally = emptyTally(count);
    for (let i = 0; i < count; i++) {
      const loss = losses[leaders[i]];
      if (loss > 0) countLoss(tally, loss / range, 1 / range);
    }
    tally.work = count * this.work;
    return tally;
  }
}
