import { expect } from 'vitest';
import { Random } from '../src/random/generator.js';
import { streamKey } from '../src/random/streams.js';

/** The chance that one check fails correct code, whatever the seed. */
export const LEVEL = 1e-6;

/** A normal variable lies this many standard deviations from its mean with chance LEVEL. */
export const Z = 4.8917;

export const seeded = (...address) => new Random().seek(streamKey(address), 0, 0, 0);

export function sample(count, draw) {
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) values[i] = draw();
  return values;
}

/** The same through `fill(values, size)`, in batches of uneven sizes. */
export function sampleInBatches(count, fill) {
  const values = new Float64Array(count);
  for (let done = 0, turn = 0; done < count; turn++) {
    const size = Math.min([1024, 1, 1024, 333][turn % 4], count - done);
    fill(values.subarray(done), size);
    done += size;
  }
  return values;
}

/** Chernoff's exponent: `hits` or more in `trials`, each with the chance e^logChance, have at most e^−this chance. */
function surprise(hits, trials, logChance) {
  const share = hits / trials;
  if (Math.log(share) <= logChance) return 0;
  const misses = hits === trials ? 0 : (trials - hits) * (Math.log1p(-share) - Math.log(-Math.expm1(logChance)));
  return hits * (Math.log(share) - logChance) + misses;
}

/** Expects `hits` to be a plausible Binomial(trials, chance). `checks` such calls share one LEVEL. */
export function expectFrequency(hits, trials, chance, checks = 1) {
  const worst = Math.max(
    surprise(hits, trials, Math.log(chance)),
    surprise(trials - hits, trials, Math.log1p(-chance)),
  );
  expect(worst, `${hits} of ${trials} at a chance of ${chance}`).toBeLessThan(Math.log((2 * checks) / LEVEL));
}

/** Expects the draws to fall evenly on `outcomes`, and nowhere else. */
export function expectUniform(draws, outcomes) {
  const counts = new Map(outcomes.map((outcome) => [outcome, 0]));
  for (const draw of draws) counts.set(draw, (counts.get(draw) ?? 0) + 1);
  expect([...counts.keys()]).toEqual(outcomes);
  for (const count of counts.values()) expectFrequency(count, draws.length, 1 / outcomes.length, outcomes.length);
}

/** Expects a sample of light-tailed values to have this mean, given the true variance of one value. */
export function expectMean(values, mean, variance) {
  let excess = 0;
  for (const value of values) excess += value - mean;
  expect(Math.abs(excess / values.length)).toBeLessThanOrEqual(Z * Math.sqrt(variance / values.length));
}

/** How many of the sorted values come before the first that `passes`. */
function countBefore(sorted, passes) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Why the values are not a sample of the law, or nothing if they may be. The law has `logAtMost` and `logAtLeast`, and
 * perhaps `discrete` and `axis`, as a SumLaw does.
 *
 * This is the Berk–Jones test: the counts at most and at least a drawn value meet their binomial laws, so a tail weighs
 * as much as the bulk and one impossible value is enough. A union bound over all ranks keeps it within LEVEL for any law.
 */
export function misfit(values, law) {
  const sorted = (
    law.axis ? Float64Array.from(values).map((sum) => law.axis.at(sum)) : Float64Array.from(values)
  ).sort();
  const count = sorted.length;
  const stray = sorted.find((x) => !(law.discrete ? Number.isInteger(x) : Number.isFinite(x)));
  if (stray !== undefined) return `drew ${stray}`;
  const probes = new Set();
  for (let rank = 0; rank < count / 32; rank = 2 * rank + 1) probes.add(sorted[rank]).add(sorted[count - 1 - rank]);
  for (let part = 1; part < 32; part++) probes.add(sorted[Math.floor((part * count) / 32)]);
  for (const x of probes) {
    for (const [side, hits, logChance] of [
      ['at most', countBefore(sorted, (value) => value > x), law.logAtMost(x)],
      ['at least', count - countBefore(sorted, (value) => value >= x), law.logAtLeast(x)],
    ]) {
      if (surprise(hits, count, logChance) < Math.log((2 * count) / LEVEL)) continue;
      return `${hits} of ${count} draws are ${side} ${x}, where ${count * Math.exp(logChance)} are expected`;
    }
  }
  return undefined;
}

export function expectFit(values, law) {
  expect(misfit(values, law)).toBeUndefined();
}

/** The law on first, first + 1, … with these weights. */
export function lawOfWeights(weights, first = 0) {
  const mass = (within) => weights.reduce((sum, weight, i) => (within(first + i) ? sum + weight : sum), 0);
  const logShare = (within) => Math.log(mass(within) / mass(() => true));
  return {
    discrete: true,
    logAtMost: (x) => logShare((value) => value <= x),
    logAtLeast: (x) => logShare((value) => value >= x),
  };
}

/** Expects agreement to within `relative` of the expected value, plus `absolute`. Infinities must be equal. */
export function expectClose(actual, expected, relative, absolute = 0) {
  if (!Number.isFinite(expected)) return expect(actual).toBe(expected);
  const allowed = relative * Math.abs(expected) + absolute;
  expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(allowed);
}
