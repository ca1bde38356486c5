import {
  type Adaptive,
  type Algorithm,
  type AlgorithmSpec,
  type AnyAlgorithm,
  type AnyOptions,
  type EqualAllocation,
  isCombination,
  isEqualAllocation,
  type Setting,
} from '../../../src/algorithms/algorithm.js';
import { loadAlgorithm } from '../../../src/algorithms/load.js';
import { argmax } from '../../../src/algorithms/toolkit/history.js';
import type { Run } from './loop.js';

/** An algorithm, ready to be played one call of `pull` at a time. */
export interface Player {
  algorithm: AnyAlgorithm;
  adaptive: Adaptive;
  prepare(settings: Setting[], options: AnyOptions): Run;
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
  return (bandit, random, referee) => referee.recommend(play(bandit, random));
}

export async function loadPlayer(spec: AlgorithmSpec): Promise<Player> {
  const algorithm = await loadAlgorithm(spec);
  const adaptive = isEqualAllocation(algorithm) ? asAdaptive(algorithm) : algorithm;
  if (!isCombination(adaptive))
    return { algorithm, adaptive, prepare: (settings, options) => prepareWhole(adaptive, settings, options) };
  // V8 inlines a call only while it has seen one target. So each combination gets its own copy of the loop.
  const copy = encodeURIComponent(JSON.stringify([spec.name, spec.parts]));
  const { prepareRules } = (await import(`./loop.js?${copy}`)) as typeof import('./loop.js');
  const { threshold } = adaptive;
  return {
    algorithm,
    adaptive,
    prepare: (settings, options) => prepareRules(adaptive, settings, threshold ? { ...options, threshold } : options),
  };
}
