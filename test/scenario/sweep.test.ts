import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweepCounts, sweepValues } from '../../src/scenario/sweep.js';

test('ranges give the numbers that one would type', () => {
  expect(sweepValues({ from: 0.1, to: 0.5, count: 5 }, [])).toEqual([0.1, 0.2, 0.3, 0.4, 0.5]);
  expect(sweepValues({ from: -0.1, to: 0.2, count: 4 }, [])).toEqual([-0.1, 0, 0.1, 0.2]);
  expect(sweepValues({ from: 0.1, to: 1e-301, count: 4, scale: 'log' }, [])).toEqual([0.1, 1e-101, 1e-201, 1e-301]);
});

test('counts are rounded, and repeats dropped', () => {
  expect(sweepCounts({ from: 2, to: 4, count: 9 }, [])).toEqual([2, 3, 4]);
  expect(sweepCounts({ from: 10, to: 1000, count: 5, scale: 'log' }, [])).toEqual([10, 32, 100, 316, 1000]);
});

test('steps of whole thousandths land on thousandths', () => {
  const steps = fc.tuple(
    fc.integer({ min: -9999, max: 9999 }),
    fc.integer({ min: -99, max: 99 }),
    fc.integer({ min: 2, max: 200 }),
  );
  fc.assert(
    fc.property(steps, ([first, step, count]) => {
      const typed = Array.from({ length: count }, (_, i) => (first + step * i) / 1000);
      expect(sweepValues({ from: typed[0], to: typed[count - 1], count }, [])).toEqual(typed);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a range keeps its ends exactly and runs in order between them', () => {
  const end = fc.double({ min: 1e-300, max: 1e300, noNaN: true });
  fc.assert(
    fc.property(end, end, fc.integer({ min: 2, max: 50 }), fc.constantFrom('linear', 'log'), (a, b, count, scale) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      fc.pre(to > from * 1.000001);
      const values = sweepValues({ from, to, count, scale }, []);
      expect([values[0], values.at(-1), values.length]).toEqual([from, to, count]);
      expect(values).toEqual(values.toSorted((x, y) => x - y));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
