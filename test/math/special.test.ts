import { describe, expect, test } from 'vitest';
import { betaQuantile, COUNTLESS, logBetaCdf, logBinomialTerm } from '../../src/math/beta.js';
import { bernoulliDivergence, deviance } from '../../src/math/divergence.js';
import { greatest, logAdd, logComplement, logSum, powerOfTwoAtMost } from '../../src/math/logs.js';
import { logNormalCdf } from '../../src/math/normal.js';
import { expectClose } from '../statistics.js';
import { BETA, DEVIANCE, GAMMA, KL, NORMAL, POISSON, QUANTILE, TERM } from './known.js';

/** Rounding an argument moves a law of this size by about √size·1e-16 of its standard deviation. */
const toleranceAt = (size) => 1e-12 + 1e-15 * Math.sqrt(size);

describe('logNormalCdf', () => {
  test.each([...NORMAL, [-Infinity, -Infinity], [Infinity, 0]])('at %d', (z, expected) => {
    expectClose(logNormalCdf(z), expected, 1e-12);
  });
});

describe('divergences', () => {
  test.each([...DEVIANCE, [0, 3, 3], [0, 0, 0], [2, 2, 0], [1, 0, Infinity]])('deviance(%d, %d)', (x, m, expected) => {
    expectClose(deviance(x, m), expected, 1e-14);
  });

  test.each([
    ...KL,
    [0, 0.5, Math.LN2],
    [1, 0.5, Math.LN2],
    [0, 0, 0],
    [1, 1, 0],
    [0.5, 0, Infinity],
    [0.5, 1, Infinity],
  ])('bernoulliDivergence(%d, %d)', (p, q, expected) => expectClose(bernoulliDivergence(p, q), expected, 1e-14));
});

describe('logBinomialTerm', () => {
  test.each([...TERM, [0, 5, 0, 0], [5, 0, 1, 0], [1, 4, 0, -Infinity], [1, 4, 1, -Infinity], [0, 5, 1, -Infinity]])(
    '%d successes and %d failures at %d',
    (a, b, p, expected) => expectClose(logBinomialTerm(a, b, p, 1 - p), expected, 1e-13, 1e-14),
  );

  test.each(POISSON)('gives the Poisson mass of %d at mean %d', (x, mean, expected) => {
    expectClose(logBinomialTerm(x, COUNTLESS, mean / COUNTLESS, 1), expected, 1e-13);
  });
});

describe('logBetaCdf', () => {
  test.each(BETA)('both tails of Beta(%d, %d) at %d', (a, b, x, below, above) => {
    // Near the mean of a shape below 1 the continued fraction converges slowly, and stops a few digits short.
    const tolerance = Math.min(a, b) < 1 ? 1e-10 : toleranceAt(Math.min(a, b));
    expectClose(logBetaCdf(a, b, x, 1 - x), below, tolerance, 1e-200);
    expectClose(logBetaCdf(b, a, 1 - x, x), above, tolerance, 1e-200);
  });

  test.each(GAMMA)('both tails of Gamma(%d) at %d', (a, x, below, above) => {
    expectClose(logBetaCdf(a, COUNTLESS, x / COUNTLESS, 1), below, toleranceAt(a), 1e-200);
    expectClose(logBetaCdf(COUNTLESS, a, 1, x / COUNTLESS), above, toleranceAt(a), 1e-200);
  });

  test('is certain at the ends', () => {
    expect([logBetaCdf(2, 3, 0, 1), logBetaCdf(2, 3, 1, 0)]).toEqual([-Infinity, 0]);
  });
});

describe('betaQuantile', () => {
  test.each(QUANTILE)('of Beta(%d, %d)', (a, b, low, high) => {
    // A quantile goes as the level to the power 1/a, which magnifies errors when a is small.
    const tolerance = 1e-15 + 1e-10 / Math.min(a, Math.sqrt(a));
    expectClose(betaQuantile(a, b, 0.025), low, tolerance, 1e-300);
    expectClose(betaQuantile(a, b, 0.975), high, tolerance, 1e-300);
  });

  const shapes = [0.001, 0.03, 0.4, 1, 1.7, 9.9, 10.1, 333.3, 1e6 + 0.5, 1e12];
  test.each([1e-9, 0.001, 0.025, 0.3, 0.5, 0.975, 1 - 1e-9])(
    'inverts the distribution function at level %d',
    (level) => {
      for (const a of shapes) {
        for (const b of shapes) {
          const x = betaQuantile(a, b, level);
          const step = 1e-7 * Math.min(x, 1 - x) + 4e-16 * x + 1e-300;
          const [before, after] = [x - step, x + step].map((at) => logBetaCdf(a, b, at, 1 - at));
          expect(before, `Beta(${a}, ${b})`).toBeLessThanOrEqual(Math.log(level));
          expect(after, `Beta(${a}, ${b})`).toBeGreaterThanOrEqual(Math.log(level));
        }
      }
    },
  );
});

describe('arithmetic on logarithms', () => {
  test('sums keep their digits far below the least double', () => {
    expectClose(logAdd(-2000, -2000 + Math.log(3)), -2000 + Math.log(4), 1e-15);
    expectClose(logAdd(0, -50), Math.exp(-50), 1e-15);
    expectClose(logSum([-2000, -Infinity, -2000, -2000]), -2000 + Math.log(3), 1e-15);
  });

  test('sums of nothing are −∞', () => {
    for (const sum of [logAdd(-Infinity, -Infinity), logSum([]), logSum([-Infinity]), greatest([])])
      expect(sum).toBe(-Infinity);
  });

  test.each([
    [-1e-20, Math.log(1e-20)],
    [Math.log(0.25), Math.log(0.75)],
    [-50, -Math.exp(-50)],
    [0, -Infinity],
    [1e-16, -Infinity],
    [-Infinity, 0],
  ])('logComplement(%d)', (a, expected) => expectClose(logComplement(a), expected, 1e-15));

  test('powerOfTwoAtMost', () => {
    expect([1, 1.9, 2, 1023, 1024, 1e12].map(powerOfTwoAtMost)).toEqual([1, 1, 2, 512, 1024, 2 ** 39]);
  });
});
