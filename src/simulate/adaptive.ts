import type { Algorithm, AnyOptions, Play, Setting } from '../algorithms/algorithm.js';
import type { Instance } from '../experiment/instance.js';
import type { Random } from '../random/generator.js';
import type { FamilyDefinition } from '../rewards/family.js';
import { countLoss, emptyTally, type Tally } from '../stats/tally.js';
import { CountingBandit, CUT_OFF, checkRecommended, type Limits } from './bandit.js';
import type { Kernel } from './kernel.js';

export const callCost = (algorithm: Algorithm | undefined, arms: number): number => algorithm?.cost?.(arms) ?? 50;

/** Without `max_pulls`, the cap is on calls of `pull`: a batch of any size costs as little as one reward. */
export const defaultMostCalls = (arms: number, cost: number): number =>
  Math.floor(Math.min(1e7 + 1e5 * arms, 1e11 / cost));

/** Plays an algorithm that chooses its pulls as it goes. */
export class AdaptiveKernel implements Kernel {
  readonly logRange: number;
  /** A guess, until `probe` has measured it. */
  work: number;
  private readonly bandit: CountingBandit;
  private readonly callCost: number;
  private readonly limits: Limits;

  constructor(
    readonly method: 'sums' | 'pulls',
    private readonly instance: Instance,
    private readonly family: FamilyDefinition,
    private readonly algorithm: Algorithm,
    private readonly setting: Setting,
    private readonly options: AnyOptions,
    maxPulls: number | undefined,
  ) {
    const { arms, budget } = setting;
    this.logRange = Math.log(instance.range);
    this.bandit = new CountingBandit(instance, method === 'pulls');
    this.callCost = callCost(algorithm, arms);
    this.work = this.callCost * Math.min(budget || Infinity, 1e4);
    const calls = budget || maxPulls ? Infinity : defaultMostCalls(arms, this.callCost);
    this.limits = { budget: budget || Infinity, pulls: budget || (maxPulls ?? Number.MAX_SAFE_INTEGER), calls };
  }

  /** Measures the work of one replicate, which is then discarded. It stops early, once that is surely long. */
  probe(random: Random): void {
    const pulls = Math.min(this.limits.pulls, this.method === 'pulls' ? 1e7 / this.family.cost.pull : Infinity);
    const limits = { ...this.limits, pulls, calls: Math.min(this.limits.calls, 1e7 / this.callCost) };
    const { work, capped } = this.run(random, 1, limits);
    const stoppedEarly = capped > 0 && (pulls < this.limits.pulls || this.bandit.calls > limits.calls);
    this.work = stoppedEarly ? Math.max(work, 1e7) : work;
  }

  /** The recommended arm, or −1 if the replicate was cut off. */
  private replicate(play: Play, random: Random): number {
    const { bandit } = this;
    let arm = -1;
    try {
      arm = play(bandit, random);
    } catch (error) {
      if (!bandit.stop) throw error;
    }
    if (bandit.stop === CUT_OFF) return -1;
    if (bandit.stop) throw bandit.stop;
    return checkRecommended(arm, this.setting.arms);
  }

  run(random: Random, count: number, limits = this.limits): Tally {
    const { bandit, instance } = this;
    const { losses, range } = instance;
    const play = this.algorithm.prepare(this.setting, this.options);
    if (typeof play !== 'function') throw new Error('prepare must return a function that plays one replicate');
    const mostPerCall = this.method === 'pulls' ? Infinity : (instance.rewards[0].sumCost?.(Infinity) ?? 0);
    const tabled = count >= 128 && losses.length <= 64;
    const tally = emptyTally(count);
    for (let done = 1; done <= count; done++) {
      bandit.start(random, limits, tabled);
      const arm = this.replicate(play, random);
      if (arm < 0) tally.capped++;
      else if (losses[arm] > 0) countLoss(tally, losses[arm] / range, 1 / range);
      const shift = bandit.pulls - tally.meanPulls;
      tally.meanPulls += shift / done;
      tally.pullScatter += shift * (bandit.pulls - tally.meanPulls);
      tally.pulledGaps += bandit.pulledGaps;
      tally.work += (arm < 0 ? 3000 : 50) + bandit.calls * this.callCost;
      tally.work += Math.min(bandit.pulls * this.family.cost.pull, (bandit.calls + 1) * mostPerCall);
    }
    return tally;
  }
}
