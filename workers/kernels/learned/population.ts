import { clamp, greatest, logSum, total } from '../../../src/math/logs.js';
import type { Component } from '../../../src/plan/lesson.js';
import type { Reward } from '../../../src/rewards/family.js';
import { fitOne, refit } from './fit.js';
import { type Roles, untilted } from './guesses.js';
import { Mixture } from './mixture.js';
import type { Path } from './path.js';
import type { Terrain } from './terrain.js';

/** A replicate that had a loss. */
export interface Failure {
  path: Path;
  arm: number;
  /** ln of its weighted value, and of its weighted loss. They differ where the error rate is what matters. */
  logValue: number;
  logLoss: number;
  /** Whether it came from a fresh guess. */
  isSeeded: boolean;
}

/** One way of failing, as far as it is understood. */
interface Lineage {
  roles: Roles;
  /** ln of the weighted value of the failures that are its own. */
  logMass: number;
  age: number;
  isClimbing: boolean;
}

/** In each round, this many lineages start from the heaviest failures, and as many from failures of fresh guesses. */
const BIRTHS = 2;
/** A lineage is fitted to no more failures than this. */
const MOST_FITTED = 150;
/** A lineage goes once the mixture would lose under this many nats without it. */
const NEEDLESS = 0.003;

/**
 * The ways of failing that a learner follows. Each is fitted to its own heaviest failures, so it climbs toward the
 * likeliest failure near it, however far behind the others it starts.
 */
export class Population {
  lineages: Lineage[];
  /** Roughly the nanoseconds spent so far. */
  work = 0;

  constructor(
    private readonly terrain: Terrain,
    private readonly rewards: Reward[],
  ) {
    this.lineages = [{ roles: untilted(terrain), logMass: 0, age: 0, isClimbing: true }];
  }

  /** Components with this share in all. Of that, `evenly` goes to each alike, and the rest by what each explains. */
  components(share: number, evenly: number): Component[] {
    const { lineages } = this;
    const logAll = logSum(lineages.map(({ logMass }) => logMass));
    const byMass = (logMass: number): number => (logAll > -Infinity ? Math.exp(logMass - logAll) : 1 / lineages.length);
    return lineages.map(({ roles, logMass }) => ({
      roles,
      share: share * (evenly / lineages.length + (1 - evenly) * byMass(logMass)),
    }));
  }

  /** The heaviest, and the heaviest seeded ones that each end in another arm. */
  private founders(failures: Failure[]): Set<Failure> {
    const heaviest = failures.toSorted((a, b) => b.logValue - a.logValue);
    const crowdOf = (arm: number): number => this.terrain.crowds.findIndex(({ arms }) => arms.includes(arm));
    const seeded = heaviest
      .slice(BIRTHS)
      .filter(({ isSeeded }) => isSeeded)
      .slice(0, 40);
    const novel = seeded.filter(
      ({ arm }, i) => seeded.findIndex((earlier) => crowdOf(earlier.arm) === crowdOf(arm)) === i,
    );
    return new Set([...heaviest.slice(0, BIRTHS), ...[...novel, ...seeded.slice(1)].slice(0, BIRTHS)]);
  }

  /** Starts lineages from the latest failures, fits all to the recent ones, and keeps at most `most`. */
  evolve(latest: Failure[], recent: Failure[], most: number): void {
    const { terrain } = this;
    const born = [...this.founders(latest)].map(({ path }) => ({
      roles: fitOne(terrain, path),
      logMass: -Infinity,
      age: 0,
      isClimbing: true,
    }));
    const all = [...this.lineages, ...born];
    const parts = [...this.components(this.lineages.length, 0.5), ...born.map(({ roles }) => ({ roles, share: 0.3 }))];
    const mixture = new Mixture(this.rewards, terrain.groups, parts);
    const logParts = recent.map(({ path }) => all.map((_, l) => mixture.logPart(l, path)));
    const logTotal = logSum(recent.map(({ logValue }) => logValue));
    const values = recent.map(({ logValue }) => Math.exp(logValue - logTotal));

    let kept = all.map((_, l) => l);
    let owners: number[][] = [];
    for (;;) {
      owners = logParts.map((logs) => {
        const top = greatest(kept.map((l) => logs[l]));
        const odds = kept.map((l) => (logs[l] > top - 30 ? Math.exp(logs[l] - top) : 0));
        const whole = total(odds);
        return odds.map((odd) => odd / whole);
      });
      this.work += 25 * recent.length * kept.length;
      // What the fit would lose without a lineage, beyond what its share would make up for among the others.
      const needs = kept.map((_, j) =>
        total(owners.map((own, i) => (own[j] > 0.01 ? values[i] * (Math.min(-Math.log1p(-own[j]), 20) - own[j]) : 0))),
      );
      const standing = kept.map(
        (l, j) => needs[j] + (all[l].isClimbing ? 2 * NEEDLESS : 0) + (all[l].age === 0 ? 0.05 : 0),
      );
      const weakest = standing.indexOf(Math.min(...standing));
      if (kept.length === 1 || (kept.length <= most && standing[weakest] >= NEEDLESS)) break;
      kept = kept.toSpliced(weakest, 1);
    }

    this.lineages = kept.flatMap((l, j) => {
      const own = recent.map((failure, i) => ({ failure, share: owners[i][j] })).filter(({ share }) => share > 0.02);
      if (own.length === 0) return [];
      const logs = own.map(({ failure, share }) => failure.logValue + Math.log(share));
      const order = logs.map((_, i) => i).sort((a, b) => logs[b] - logs[a]);
      // The heaviest few count alike, so that no one replicate's noise is taken for the way to fail.
      const logCeiling = logs[order[Math.min(clamp(Math.round(Math.sqrt(own.length)), 1, 12), own.length) - 1]];
      const fitted = order.slice(0, MOST_FITTED).filter((i) => logs[i] > logCeiling - 6);
      const paths = fitted.map((i) => own[i].failure.path);
      const roles = refit(
        terrain,
        mixture.factors[l],
        paths,
        fitted.map((i) => Math.exp(Math.min(logs[i] - logCeiling, 0))),
      );
      const [logMass, { age, logMass: before }] = [logSum(logs), all[l]];
      this.work += this.fittingWork(paths[0], paths.length);
      return [{ roles, logMass, age: age + 1, isClimbing: age < 2 || logMass > before + 1 }];
    });
    this.work += mixture.setUp + recent.length * mixture.work + born.length * this.fittingWork(recent[0].path, 10);
  }

  private fittingWork({ buckets }: Path, paths: number): number {
    const cuts = this.terrain.buckets.length;
    return this.rewards.length * paths * (60 + 3 * buckets) + this.terrain.crowds.length * (500 + 8 * cuts * cuts);
  }
}
