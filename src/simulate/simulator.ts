import { type AnyAlgorithm, type EqualAllocation, isEqualAllocation } from '../algorithms/algorithm.js';
import { armCounts, instanceCount, type Method, type Row } from '../experiment/experiment.js';
import { createInstance, groupsOf, type Instance } from '../experiment/instance.js';
import { clamp, greatest } from '../math/logs.js';
import { BATCH, Random, type StreamKey } from '../random/generator.js';
import { streamKey } from '../random/streams.js';
import type { Arm, Family, FamilyDefinition } from '../rewards/family.js';
import { definitionOf, familyOf } from '../rewards/index.js';
import type { Tally } from '../stats/tally.js';
import { logExactLoss } from '../theory/loss.js';
import { AdaptiveKernel } from './adaptive.js';
import { armsOf, contentOf } from './arms.js';
import { equalAllocationKernel, plainMethod } from './choose.js';
import { type NO_EXACT, whyNoExact } from './cost.js';
import type { Kernel } from './kernel.js';
import { type Claims, Theory } from './theory.js';

/** What is known of an instance before any replicate counts. With its tallies, it gives every cell. */
export interface Facts {
  method: Method;
  logRange: number;
  /** The replicates in a block, and roughly the nanoseconds of each. */
  block: number;
  work: number;
  arms: number;
  badArms: number;
  minGap: number;
  maxLoss: number;
  /** For equal allocation, else 0: the pulls of each arm, their gaps in all, and the pulls then given to the winner. */
  pullsPerArm: number;
  pulledGaps: number;
  committed: number;
  claims: Claims;
  /** Why there is no exact value, if one was asked for. */
  noExact: keyof typeof NO_EXACT | undefined;
  /** For a per-instance table. */
  means: string | undefined;
}

/** The phase of streams from which probes draw, apart from all replicates that count. */
const PROBE = -1;

/** What a row asks for, apart from how much. Names are left out, so renaming changes no number. */
export const addressOf = ({ experiment, source, algorithm, budget, epsilon, delta }: Row): unknown[] => [
  experiment.seed,
  contentOf(source),
  algorithm.name,
  algorithm.options,
  budget,
  epsilon,
  delta,
];

/** Computes anything about one row. It keeps the instance last asked for, with its kernel. */
export class Simulator {
  private readonly key: StreamKey;
  private readonly family: Family;
  private readonly definition: FamilyDefinition;
  private readonly armsOf: (instance: number) => readonly Arm[];
  private readonly theories = new Map<number, Theory>();
  private readonly random = new Random();
  private readonly noExact: Facts['noExact'];
  private index = -1;
  private instance!: Instance;
  private theory!: Theory;
  private kernel!: Kernel;

  constructor(
    readonly row: Row,
    private readonly algorithm: AnyAlgorithm,
  ) {
    this.key = streamKey(addressOf(row));
    this.family = familyOf(row.source.family);
    this.definition = definitionOf(row.source.family);
    this.armsOf = armsOf(row);
    const pullsPerArm = armCounts(row.source).map((arms) => this.theoryFor(arms).pullsPerArm);
    this.noExact = row.experiment.exact ? whyNoExact(row, algorithm, greatest(pullsPerArm)) : undefined;
  }

  private theoryFor(arms: number): Theory {
    if (!this.theories.has(arms)) this.theories.set(arms, new Theory(this.row, this.algorithm, arms));
    return this.theories.get(arms) as Theory;
  }

  private turnTo(index: number): void {
    if (index === this.index) return;
    const arms = this.armsOf(index);
    if (this.theory?.setting.arms !== arms.length) this.theory = this.theoryFor(arms.length);
    this.instance = createInstance(this.family, arms, this.row.epsilon, this.instance);
    if (this.theory.pullsPerArm > 0 && this.definition.name === 'gaussian') this.centre();
    this.kernel = this.createKernel();
    this.index = index;
  }

  /** Equal allocation on Gaussian arms sees only gaps. Totals far from 0 would lose the digits that tilting needs. */
  private centre(): void {
    const { instance, family } = this;
    if (Math.abs(instance.rewards[instance.best].mean) < 10 * (family.sigma as number)) return;
    const sign = this.row.source.family.minimize ? 1 : -1;
    instance.rewards = createInstance(
      family,
      instance.gaps.map((gap) => sign * gap),
      Number.NaN,
    ).rewards;
  }

  private createKernel(): Kernel {
    const { algorithm, instance, theory, definition, row } = this;
    const { method, pac } = row.experiment;
    if (isEqualAllocation(algorithm)) {
      return equalAllocationKernel(method, instance, theory.pullsPerArm, this.family, definition);
    }
    const options = algorithm.tune?.(theory.problemOn(instance), row.algorithm.options) ?? row.algorithm.options;
    const plain = plainMethod(method, definition);
    return new AdaptiveKernel(plain, instance, definition, algorithm, theory.setting, options, pac?.maxPulls);
  }

  /** A probe would be a large part of the work on an instance that gets only a few replicates. */
  private get isBrief(): boolean {
    const { sizing } = this.row.experiment;
    return 'replicates' in sizing && sizing.replicates <= 16 && instanceCount(this.row.source) > 1;
  }

  facts(index: number): Facts {
    this.turnTo(index);
    const { instance, kernel, theory, algorithm, row } = this;
    const { rewards, gapSum, badArms, minGap, maxLoss } = instance;
    const { pullsPerArm } = theory;
    const adaptive = pullsPerArm === 0;
    if (adaptive && !this.isBrief) (kernel as AdaptiveKernel).probe(this.random.seek(this.key, index, PROBE, 0));
    const { commits } = algorithm as EqualAllocation;
    return {
      method: kernel.method,
      logRange: kernel.logRange,
      block: clamp(Math.floor((adaptive ? 2e6 : 2e7) / kernel.work), 1, BATCH),
      work: kernel.work,
      arms: rewards.length,
      badArms,
      minGap,
      maxLoss,
      pullsPerArm,
      pulledGaps: pullsPerArm * gapSum,
      committed: commits ? row.budget - pullsPerArm * rewards.length : 0,
      claims: theory.claimsOn(instance),
      noExact: this.noExact,
      means: row.experiment.perInstance ? this.means() : undefined,
    };
  }

  private means(): string {
    const { options } = this.row.source.family;
    const meanOf = (arm: Arm): number =>
      typeof arm === 'number' ? arm : this.definition.create(options).reward(arm).mean;
    return this.instance.arms.map(meanOf).join(' ');
  }

  /** The replicates from `from` up to `to`, which are one block. */
  tally(index: number, phase: number, from: number, to: number): Tally {
    this.turnTo(index);
    return this.kernel.run(this.random.seek(this.key, index, phase, from), to - from);
  }

  logExact(index: number): number {
    this.turnTo(index);
    return logExactLoss(groupsOf(this.instance), this.theory.pullsPerArm, this.definition);
  }
}
