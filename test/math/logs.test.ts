import { test } from 'vitest';
import { decay } from '../../src/math/logs.js';
import { expectClose, sample, seeded } from '../statistics.js';

test('decay agrees with exp inside its table and beyond it', () => {
  const random = seeded('decay');
  for (const x of [0, 40, 1e10, Infinity, ...sample(2000, () => 50 * random.uniform() - 5)])
    expectClose(decay(x), Math.exp(-x), 1e-15);
});
