import { clamp, decay, total } from '../../../src/math/logs.js';
import type { Component, Role } from '../../../src/plan/lesson.js';
import type { Random } from '../../../src/random/generator.js';
import type { Reward, Tiltable } from '../../../src/rewards/family.js';
import type { Path } from './path.js';

/** A span as it applies to one arm. Its log likelihood ratio is slope·excess − cost·count. */
export interface Tilt {
  from: number;
  to: number;
  reward: Reward;
  slope: number;
  cost: number;
}

/** The ways in which a component may tilt one arm. */
export interface Factor {
  arm: number;
  group: number;
  shares: number[];
  logShares: number[];
  tilts: Tilt[][];
}

/** A tilted mean goes no further than this share of the way to the end of the support, where no other reward could come. */
const REACH = 0.999;

/** Past its horizon h, a replicate lives to t calls with chance h/t, or this if that is more (Russian roulette). */
const SPARED = 0.03;

function tiltsOf(arm: Tiltable, { spans }: Role): Tilt[] {
  const [low, high] = arm.support();
  return spans.flatMap(([from, to, wanted]) => {
    const level = arm.mean + clamp(wanted, REACH * (low - arm.mean), REACH * (high - arm.mean));
    if (!(level > low && level < high && level !== arm.mean)) return [];
    const { reward, divergence } = arm.tilt(level);
    const slope = arm.slopeTo(level);
    return [{ from, to, reward, slope, cost: slope * (level - arm.mean) - divergence }];
  });
}

export function logRatioOf(tilts: Tilt[], arm: number, path: Path): number {
  const { counts, excesses } = path;
  let sum = 0;
  for (let t = 0; t < tilts.length; t++) {
    const { from, to, slope, cost } = tilts[t];
    const start = path.at(arm, from);
    const end = path.at(arm, to);
    sum += slope * (excesses[end] - excesses[start]) - cost * (counts[end] - counts[start]);
  }
  return sum;
}

/** The place in `shares` that a uniform draw falls on. */
export function pick(shares: number[], random: Random): number {
  let left = random.uniform() * total(shares);
  for (let i = 0; i < shares.length - 1; i++) {
    left -= shares[i];
    if (left < 0) return i;
  }
  return shares.length - 1;
}

/** Components, made ready for one instance. The same tilts serve to draw a replicate and to weigh it. */
export class Mixture {
  readonly shares: number[];
  readonly factors: Factor[][];
  /** Roughly the nanoseconds that making it took, and that weighing one replicate takes. */
  readonly setUp: number = 0;
  readonly work: number = 0;
  readonly logShares: number[];
  private readonly horizons: number[];

  constructor(rewards: Reward[], groups: number[][], components: Component[]) {
    const whole = total(components.map(({ share }) => share));
    this.shares = components.map(({ share }) => share / whole);
    this.logShares = this.shares.map(Math.log);
    this.horizons = components.map(({ horizon }) => horizon);
    this.factors = [];
    for (const { roles } of components) {
      const factors: Factor[] = [];
      for (const [group, arms] of groups.entries()) {
        const spans = total(roles[group].map((role) => role.spans.length));
        if (spans === 0) continue;
        const all = total(roles[group].map(({ share }) => share));
        const shares = roles[group].map(({ share }) => share / all);
        const logShares = shares.map(Math.log);
        let tilts: Tilt[][] = [];
        for (const [i, arm] of arms.entries()) {
          const isNew = i === 0 || rewards[arm] !== rewards[arms[i - 1]];
          if (isNew) tilts = roles[group].map((role) => tiltsOf(rewards[arm] as Tiltable, role));
          factors.push({ arm, group, shares, logShares, tilts });
          this.setUp += 30 + (isNew ? spans * (300 + 60 * (rewards[arm].sumCost?.(Infinity) ?? 0)) : 0);
          this.work += 5 + 4 * spans + 12 * (shares.length - 1);
        }
      }
      this.factors.push(factors);
      this.work += 30;
    }
  }

  /** Fills in how each arm is tilted in one replicate, and returns the component. */
  draw(random: Random, tilts: Tilt[][]): number {
    const component = pick(this.shares, random);
    for (const factor of this.factors[component]) {
      tilts[factor.arm] = factor.tilts[factor.shares.length > 1 ? pick(factor.shares, random) : 0];
    }
    return component;
  }

  /** The calls after which a replicate of this component is dropped. */
  lifetime(component: number, random: Random): number {
    const u = random.uniform();
    return u < SPARED ? Infinity : Math.floor(this.horizons[component] / u);
  }

  /** ln of a component's share times its density, over the true density. */
  logPart(component: number, path: Path): number {
    const factors = this.factors[component];
    const horizon = this.horizons[component];
    let sum = this.logShares[component] + (path.calls > horizon ? Math.log(Math.max(horizon / path.calls, SPARED)) : 0);
    // Each arm's likeliest role goes into the sum, and what its others add into a product, so that one logarithm serves.
    let product = 1;
    for (let f = 0; f < factors.length; f++) {
      const { arm, logShares, tilts } = factors[f];
      let top = logShares[0] + logRatioOf(tilts[0], arm, path);
      let scaled = 1;
      for (let r = 1; r < tilts.length; r++) {
        const log = logShares[r] + logRatioOf(tilts[r], arm, path);
        const ratio = decay(Math.min(Math.abs(log - top), 39));
        scaled = log > top ? 1 + scaled * ratio : scaled + ratio;
        top = Math.max(log, top);
      }
      sum += top;
      product *= scaled;
      if (product < 1e200) continue;
      sum += Math.log(product);
      product = 1;
    }
    return product > 1 ? sum + Math.log(product) : sum;
  }

  /** ln of the whole mixture's density over the true one. */
  logRatio(path: Path): number {
    let top = -Infinity;
    let scaled = 0;
    for (let component = 0; component < this.shares.length; component++) {
      const part = this.logPart(component, path);
      if (part > top) {
        scaled = 1 + scaled * Math.exp(top - part);
        top = part;
      } else if (part > top - 40) scaled += decay(top - part);
    }
    return top + Math.log(scaled);
  }
}
