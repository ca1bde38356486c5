import { describe, expect, test } from 'vitest';
import { binomial } from '../../src/random/binomial.js';
import { normal } from '../../src/random/normal.js';
import { BinomialLaw } from '../../src/rewards/binomial-law.js';
import { expectFrequency, expectMean, expectUniform, misfit, sample, seeded } from '../statistics.js';
import { normalLaw } from './support.js';

describe('the goodness-of-fit test', () => {
  const random = seeded('misfit');
  const normals = sample(200_000, () => normal(random));

  test('accepts the right law', () => {
    expect(misfit(normals, normalLaw())).toBeUndefined();
  });

  test.each([
    ['a mean off by 0.04', normals, normalLaw(0.04)],
    ['a spread off by 4%', normals, normalLaw(0, 1.04)],
    ['an upper tail cut at 3.2', normals.filter((z) => z < 3.2), normalLaw()],
    ['a lower tail cut at 3.2', normals.filter((z) => z > -3.2), normalLaw()],
    ['one value far out', normals.with(0, 9), normalLaw()],
    ['one NaN', normals.with(0, Number.NaN), normalLaw()],
  ])('rejects %s', (_, values, law) => {
    expect(misfit(values, law)).toBeDefined();
  });

  test('rejects a binomial whose chance is off by 0.002, or by 1e-7 in 1e12 trials', () => {
    for (const [n, p] of [
      [100, 0.502],
      [1e12, 0.5000001],
    ]) {
      const values = sample(200_000, () => binomial(random, n, p));
      expect(misfit(values, new BinomialLaw(n, 0.5))).toMatch(/draws are at least/);
    }
  });

  test('rejects the normal approximation to a binomial', () => {
    const rounded = normals.map((z) => Math.round(50 + Math.sqrt(47.5) * z));
    expect(misfit(rounded, new BinomialLaw(1000, 0.05))).toBeDefined();
  });

  test('rejects a fraction from a discrete law', () => {
    expect(misfit([0, 1, 0.5], new BinomialLaw(1, 0.5))).toBe('drew 0.5');
  });
});

test('the checks of frequencies and means reject what is six standard errors off', () => {
  expectFrequency(5200, 10_000, 0.5);
  expect(() => expectFrequency(5300, 10_000, 0.5)).toThrow();
  expect(() => expectFrequency(4700, 10_000, 0.5)).toThrow();
  expect(() => expectFrequency(1, 10_000, 0)).toThrow();
  expect(() => expectMean(new Float64Array(100).fill(0.6), 0, 1)).toThrow();
  expect(() => expectUniform(new Float64Array(36), [0, 1])).toThrow();
  expect(() => expectUniform([0, 1, 2], [0, 1])).toThrow();
});
