import type { FamilySpec } from '../rewards/family.js';
import { definitionOf } from '../rewards/index.js';

/** The mean of the best arm and of the others, as the user would give them: under `minimize` the best is lower. */
export function oneBestMeans(family: FamilySpec, gap: number, best?: number): [number, number] {
  const lead = family.minimize ? -gap : gap;
  const centre = definitionOf(family).centre as number;
  return best === undefined ? [centre + lead / 2, centre - lead / 2] : [best, best - lead];
}

/** The widest gap that keeps both means legal. */
export function widestGap(family: FamilySpec, best?: number): number {
  const { low, high } = definitionOf(family).means as { low: number; high: number };
  if (best === undefined) return high - low;
  return family.minimize ? high - best : best - low;
}

/** The gap that `worst` stands for in a PAC row: the least that still makes an arm bad. */
export const justOver = (epsilon: number): number => epsilon * (1 + 1e-9);
