import {
  type Adaptive,
  type Algorithm,
  type AlgorithmSpec,
  type AnyAlgorithm,
  type AnyOptions,
  type Bandit,
  type EqualAllocation,
  isCombination,
  isEqualAllocation,
  type Setting,
} from '../../../src/algorithms/algorithm.js';
import { loadAlgorithm } from '../../../src/algorithms/load.js';
import { argmax } from '../../../src/algorithms/toolkit/history.js';
import type { prepareRules, Run } from './loop.js';

export type Loop = typeof prepareRules;

/** An algorithm, ready to be played one call of `pull` at a time. */
export interface Player {
  algorithm: AnyAlgorithm;
  adaptive: Adaptive;
  /** `loop` plays an algorithm that is made of rules. */
  prepare(settings: Setting[], options: AnyOptions, loop: Loop): Run;
}

const asAdaptive = ({ name, goal, pullsPerArm }: EqualAllocation): Algorithm => ({
  name,
  goal,
  cost: () => 10,
  batches: (arms) => arms,
  prepare(setting, options) {
    const [sums, n] = [new Float64Array(setting.arms), pullsPerArm(setting, options)];
    return (bandit, random) => {
      for (let arm = 0; arm < sums.length; arm++) sums[arm] = bandit.pull(arm, n);
      return argmax(sums, random);
    };
  },
});

function prepareWhole(algorithm: Algorithm, [setting]: Setting[], options: AnyOptions): Run {
  const play = algorithm.prepare(setting, options);
  if (typeof play !== 'function') throw new Error('prepare must return a function that plays one replicate');
  let arms: Bandit;
  // All that the algorithm can reach of the bandit.
  const facade: Bandit = {
    pull: (arm, times = 1) => arms.pull(arm, times),
    pullEach: (each, count, times, sums) => arms.pullEach?.(each, count, times, sums),
  };
  return (bandit, random, referee) => {
    arms = bandit;
    referee.recommend(play(facade, random));
  };
}

export async function loadPlayer(spec: AlgorithmSpec): Promise<Player> {
  const algorithm = await loadAlgorithm(spec);
  const adaptive = isEqualAllocation(algorithm) ? asAdaptive(algorithm) : algorithm;
  if (!isCombination(adaptive))
    return { algorithm, adaptive, prepare: (settings, options) => prepareWhole(adaptive, settings, options) };
  const { threshold } = adaptive;
  return {
    algorithm,
    adaptive,
    prepare: (settings, options, loop) => loop(adaptive, settings, threshold ? { ...options, threshold } : options),
  };
}

/** Copies are never unloaded, so their number is limited. */
const MOST_COPIES = 1000;
let copies = 0;

/**
 * A copy of the loop for one row. V8 compiles a loop that has met only one set of rules with those rules inlined and
 * their arrays as constants, which makes it as fast as a loop written by hand.
 */
export const ownLoop = async (): Promise<Loop> =>
  (await import(`./loop.js?${Math.min(copies++, MOST_COPIES)}`)).prepareRules;
