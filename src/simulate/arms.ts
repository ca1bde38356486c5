import type { Row, Source } from '../experiment/experiment.js';
import { justOver, oneBestMeans } from '../experiment/one-best.js';
import { Random } from '../random/generator.js';
import { digestOf, streamKey } from '../random/streams.js';
import type { Arm } from '../rewards/family.js';
import { worstGap } from '../theory/worst-case.js';

const digests = new WeakMap<Source, string>();

/** What a source holds, whatever it or its instances are called. */
export function contentOf(source: Source): string {
  const { family, instances } = source;
  const digest = digests.get(source) ?? digestOf([family, { ...instances, labels: undefined }]);
  digests.set(source, digest);
  return digest;
}

/** The arms of each of a row's instances, valid until the next call. Random instance i is the same for every algorithm, T and δ. */
export function armsOf({ experiment, source, goal, budget, epsilon }: Row): (instance: number) => readonly Arm[] {
  const { instances, family } = source;
  if (instances.kind === 'listed') return (instance) => instances.arms[instance];
  const k = instances.arms;
  if ('high' in instances) {
    const { low, high } = instances;
    const key = streamKey([experiment.seed, 'instances', k, low, high]);
    const random = new Random();
    const [middle, step] = [(low + high) / 2, (high - low) / 4294967296];
    const [words, means] = [new Int32Array(k), new Array<number>(k).fill(middle)];
    return (instance) => {
      random.seek(key, instance, 0, 0).fill(words, k);
      for (let arm = 0; arm < k; arm++) means[arm] = middle + step * (words[arm] + 0.5);
      return means;
    };
  }
  let { gap, best } = instances;
  if (gap === 'worst') gap = goal === 'pac' ? justOver(epsilon) : worstGap(family, k, Math.floor(budget / k), best);
  const [first, rest] = oneBestMeans(family, gap, best);
  const means = new Array<number>(k).fill(rest).fill(first, 0, 1);
  return () => means;
}
