import fc from 'fast-check';
import { expect, test } from 'vitest';
import { halvesOf } from '../../src/plan/piece.js';
import { pairwise } from '../../src/stats/sums.js';
import { sample, seeded } from '../statistics.js';

test('a pairwise sum has the same bits wherever the tree of work cuts it', () => {
  const random = seeded('pairwise');
  const property = fc.property(fc.integer({ min: 1, max: 1024 }), fc.boolean(), (count, squared) => {
    const values = sample(count, () => Math.exp(10 * random.uniform()));
    const sumOver = ({ from, to }) =>
      to - from === 1 || random.integer(4) === 0
        ? pairwise(values.subarray(from), to - from)[squared ? 'squares' : 'sum']
        : halvesOf({ from, to }).reduce((sum, half) => sum + sumOver(half), 0);
    const whole = pairwise(values, count)[squared ? 'squares' : 'sum'];
    expect(sumOver({ from: 0, to: count })).toBe(whole);
    expect(values.reduce((sum, x) => sum + (squared ? x * x : x), 0) / whole).toBeCloseTo(1, 12);
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 300,
    examples: [
      [1024, false],
      [1023, true],
    ],
  });
});
