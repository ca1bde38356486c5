import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hardness, Proportions } from '../../src/algorithms/toolkit/index.js';
import { familyOf } from '../../src/rewards/index.js';
import { expectClose } from '../statistics.js';

function solverFor(name, arms) {
  const { divergence, variance } = familyOf({ name, options: { sigma: 1 }, minimize: false });
  return { divergence, proportions: new Proportions({ arms, divergence, variance }) };
}

describe('Proportions', () => {
  test('match the four Bernoulli arms of Garivier and Kaufmann (2016)', () => {
    const { proportions } = solverFor('bernoulli', 4);
    proportions.solve([0.5, 0.45, 0.43, 0.4], 0, 1e-9);
    for (const [arm, weight] of [0.417, 0.39, 0.136, 0.057].entries())
      expectClose(proportions.shares[arm] / proportions.total, weight, 0, 0.0005);
    expectClose(proportions.total / proportions.evidence, 989.79, 0, 0.005);
  });

  test.each([2, 10, 1000])('match the closed form for one best of %d Gaussian arms', (arms) => {
    const { proportions } = solverFor('gaussian', arms);
    proportions.solve([...Array(arms - 1).fill(0), 0.1], arms - 1, 1e-9);
    expectClose(proportions.shares[0], 1 / Math.sqrt(arms - 1), 1e-9);
    expectClose(proportions.total / proportions.evidence, (2 * (1 + Math.sqrt(arms - 1)) ** 2) / 0.01, 1e-9);
  });

  const thousandths = fc.integer({ min: 0, max: 1000 });
  describe.each([
    ['bernoulli', (x) => x / 1000],
    ['gaussian', (x) => x / 10 - 50],
    ['poisson', (x) => (x * x) / 1000],
    ['exponential', (x) => Math.exp(x / 100 - 5)],
  ])('for %s arms', (name, meanOf) => {
    test.each([2, 3, 12])('meet the conditions of Theorem 5 as %d means jump about', (arms) => {
      const instance = fc.uniqueArray(thousandths, { minLength: arms, maxLength: arms }).map((xs) => xs.map(meanOf));
      const property = fc.property(fc.array(instance, { minLength: 1, maxLength: 5 }), (instances) => {
        const { divergence, proportions } = solverFor(name, arms);
        for (const means of instances) {
          const best = means.indexOf(Math.max(...means));
          proportions.solve(means, best, 1e-9);
          let ratios = 0;
          for (const [arm, x] of proportions.shares.entries()) {
            if (arm === best) continue;
            const pooled = (means[best] + x * means[arm]) / (1 + x);
            const [fromBest, fromArm] = [divergence(means[best], pooled), divergence(means[arm], pooled)];
            expectClose(fromBest + x * fromArm, proportions.evidence, 1e-7);
            ratios += fromBest / fromArm;
          }
          expectClose(ratios, 1, 1e-7);
        }
      });
      fc.assert(property, { seed: arms, numRuns: 100 });
    });
  });

  test('recover after a tie for the best', () => {
    const { proportions } = solverFor('gaussian', 2);
    proportions.solve([1, 1], 0);
    proportions.solve([1, 0], 0);
    expectClose(proportions.total / proportions.evidence, 8, 1e-6);
  });
});

describe('hardness', () => {
  test('gives the best arm the least gap', () => {
    const { h1, h2, logRegret } = hardness({ gaps: [0.5, 0, 0.25, 0.25], sigma: 0.5 });
    expect([h1, h2, logRegret(-3)]).toEqual([52, 48, Math.log(0.5) - 3]);
  });

  test('measures gaps in units of 2σ', () => {
    expect(hardness({ gaps: [0, 1], sigma: 2 }).h1).toBe(32);
  });

  test('bounds no regret without a unique best arm', () => {
    expect(hardness({ gaps: [0, 0, 0.5], sigma: 0.5 }).logRegret(-3)).toBeUndefined();
  });
});
