import { BATCH, type Random } from '../../../src/random/generator.js';
import type { FamilyDefinition, Reward, Sampler } from '../../../src/rewards/family.js';

/** The most entries in a table that is read `uses` times in a block, beside those of `laws` − 1 other arms. */
export function roomFor(uses: number, laws: number): number {
  return uses < 32 ? 0 : Math.min(uses * (uses > BATCH / 2 ? 16 : 1), 2e6 / laws);
}

export const hasTables = ({ cost }: FamilyDefinition, n: number, laws: number): boolean =>
  cost.tabled !== undefined && 32 + 10 * Math.sqrt(n) < roomFor(BATCH, laws);

/** Roughly the nanoseconds that the sum of n rewards of an arm like `typical` takes, among `laws` distinct arms. */
export function sumCost(family: FamilyDefinition, n: number, laws: number, typical?: Reward): number {
  return hasTables(family, n, laws) ? (family.cost.tabled as number) : (typical?.sumCost?.(n) ?? family.cost.sum);
}

/** Sums of n rewards of one arm, from a table where that pays. */
export class Sums {
  private room = 0;
  private table: Sampler | undefined = undefined;

  constructor(
    readonly reward: Reward,
    private readonly n: number,
  ) {}

  tableWithin(room: number): Sampler | undefined {
    if (room !== this.room) this.table = room > 0 ? this.reward.sampler?.(this.n, room) : undefined;
    this.room = room;
    return this.table;
  }

  draw(random: Random, room: number): number {
    const table = room === this.room ? this.table : this.tableWithin(room);
    return table ? table.draw(random) : this.reward.sum(random, this.n);
  }
}
