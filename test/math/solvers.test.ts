import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { total } from '../../src/math/logs.js';
import { gaussLegendre } from '../../src/math/quadrature.js';
import { findPeak, findRoot } from '../../src/math/roots.js';
import { expectClose } from '../statistics.js';

describe('findRoot', () => {
  test.each([
    ['a line', (x) => 3 * x - 1, -5, 5, 1 / 3],
    ['a cubic', (x) => x * x * x - 2, 0, 10, Math.cbrt(2)],
    ['an end at −∞', (x) => Math.log(x) + 20, 0, 1, Math.exp(-20)],
    ['both ends infinite', (x) => Math.log(x / (1 - x)) - 3, 0, 1, 1 / (1 + Math.exp(-3))],
    ['an upper end that dwarfs the lower', (x) => Math.exp(x) - 2, -1, 700, Math.LN2],
    ['a lower end that dwarfs the upper', (x) => 2 - Math.exp(-x), -700, 1, -Math.LN2],
    ['flat ends', (x) => Math.tanh(x - 1), -1000, 50, 1],
    ['a jump', (x) => (x < 0.3 ? -1 : 5), 0, 1, 0.3],
    ['a root between two doubles', (x) => 1e20 * (x * x - 2), 1, 2, Math.SQRT2],
  ])('%s', (_, f, low, high, root) => expectClose(findRoot(f, low, high), root, 1e-12));

  test('gives the nearer end where there is no crossing', () => {
    expect([findRoot((x) => x, 1, 2), findRoot((x) => x, -2, -1)]).toEqual([1, -1]);
  });

  test('needs few steps on a smooth function', () => {
    const points = [];
    findRoot((x) => points.push(x) && Math.exp(x) - 2, 0, 2);
    expect(points.length).toBeLessThanOrEqual(10);
  });
});

describe('findPeak', () => {
  test('comes within `drop` of the top of a parabola, and its width measures the peak', () => {
    const property = fc.property(
      fc.integer({ min: -999, max: 999 }),
      fc.integer({ min: -6, max: 1 }),
      (top, digits) => {
        const spread = 10 ** digits;
        const f = (x) => -0.5 * ((x - top) / spread) ** 2;
        const { x, value, width } = findPeak(f, -1000, 1000, 0.5);
        expect(value).toBe(f(x));
        expect(value).toBeGreaterThan(-0.5);
        expect(width / spread).toBeGreaterThan(0.3);
        expect(width / spread).toBeLessThan(3);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  test('finds the very integer in every short range, asking only for integers within it', () => {
    for (let high = 0; high <= 20; high++) {
      for (let top = 0; top <= high; top++) {
        const asked = [];
        expect(findPeak((x) => asked.push(x) && -Math.abs(x - top), 0, high, 0, true).x).toBe(top);
        expect(asked.filter((x) => !(Number.isInteger(x) && x >= 0 && x <= high))).toEqual([]);
      }
    }
  });

  test('finds one integer in 1e12', () => {
    expect(findPeak((x) => -Math.abs(x - 123456789012), 0, 1e12, 0, true).x).toBe(123456789012);
  });

  test('gives the end of a monotone function', () => {
    expect([1, -1].map((slope) => findPeak((x) => slope * x, 2, 9, 0.1).x)).toEqual([9, 2]);
  });

  test('allows −∞ at the ends', () => {
    expectClose(findPeak((x) => 3 * Math.log(x) + Math.log1p(-x), 0, 1, 1e-10).x, 0.75, 1e-5);
  });
});

describe('gaussLegendre', () => {
  test('three points have their closed form', () => {
    const { nodes, weights } = gaussLegendre(3);
    for (const i of [0, 1, 2]) {
      expectClose(nodes[i], 0.5 + (i - 1) * Math.sqrt(0.15), 1e-15);
      expectClose(weights[i], [5, 8, 5][i] / 18, 1e-15);
    }
  });

  test.each([1, 2, 5, 16, 64, 501])('%d points integrate every power below twice that', (count) => {
    const { nodes, weights } = gaussLegendre(count);
    for (let power = 0; power < 2 * count; power++)
      expectClose(total(nodes.map((x, i) => weights[i] * x ** power)), 1 / (power + 1), 1e-12);
  });
});
