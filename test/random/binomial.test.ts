import { describe, expect, test } from 'vitest';
import { AliasTable } from '../../src/random/alias.js';
import { bernoulliTrials, binomial, binomialContender, binomialTable } from '../../src/random/binomial.js';
import { BinomialLaw } from '../../src/rewards/binomial-law.js';
import {
  expectFit,
  expectFrequency,
  expectUniform,
  lawOfWeights,
  sample,
  sampleInBatches,
  seeded,
} from '../statistics.js';
import { startingWith } from './support.js';

const DRAWS = 20_000;
const grid = (sizes, means = [0, 1e-10, 0.03, 0.5, 0.7, 1]) => sizes.flatMap((n) => means.map((p) => [n, p]));

describe('bernoulliTrials', () => {
  test.each(grid([1, 2, 31, 32, 33, 100]))('n = %d, p = %d', (n, p) => {
    const random = seeded('trials', n, p);
    expectFit(
      sample(DRAWS, () => bernoulliTrials(random, n, p)),
      new BinomialLaw(n, p),
    );
  });

  // These words tie every trial with the first 32 binary digits of p, which for 1e-10 are all 0.
  test.each([
    [1, 1e-10, [0]],
    [1, 0, [0]],
    [1, 0.5 + 1e-10, [1 << 31]],
    [5, 1e-10, Array(32).fill(-1)],
    [32, 1e-10, Array(32).fill(-1)],
    [32, 0, Array(32).fill(-1)],
    [32, 1 - 1e-10, Array(32).fill(0)],
  ])('digits beyond the 32nd count at n = %d, p = %d', (n, p, words) => {
    const random = seeded('digits', n, p);
    expectFit(
      sample(5000, () => bernoulliTrials(startingWith(random, words), n, p)),
      new BinomialLaw(n, (p * 2 ** 32) % 1),
    );
  });
});

describe('binomial', () => {
  test.each([
    ...grid([1, 32, 33, 64, 256, 257, 1e4, 1e9, 1e12]),
    [1e12, 1 - 1e-10],
    [1e12, 1 - 1e-12],
    [257, 0.5000001],
  ])('n = %d, p = %d', (n, p) => {
    const random = seeded('binomial', n, p);
    expectFit(
      sample(DRAWS, () => binomial(random, n, p)),
      new BinomialLaw(n, p),
    );
  });

  test.each([100, 257, 1e12].flatMap((n) => [19.99, 20.01, n - 19.99, n - 20.01].map((mean) => [n, mean])))(
    'beside the switch from inversion: n = %d, n·p = %d',
    (n, mean) => {
      const random = seeded('switch', n, mean);
      expectFit(
        sample(150_000, () => binomial(random, n, mean / n)),
        new BinomialLaw(n, mean / n),
      );
    },
  );

  test('the last digits of a huge count are uniform', () => {
    const random = seeded('last digits');
    expectUniform(
      sample(DRAWS, () => binomial(random, 1e12, 0.5) % 8),
      [0, 1, 2, 3, 4, 5, 6, 7],
    );
  });

  test.each([0, 0.3, 1])('no trials have no successes at p = %d', (p) => {
    expect([binomial(seeded(), 0, p), bernoulliTrials(seeded(), 0, p)]).toEqual([0, 0]);
  });
});

function expectTableFit(table, law, random) {
  expectFit(
    sample(DRAWS, () => table.draw(random)),
    law,
  );
  expectFit(
    sampleInBatches(DRAWS, (values, count) => table.fill(random, values, count)),
    law,
  );
}

/** The exact chance of each value, read from the columns of a table. */
function chancesOf({ first, bits, cells, thresholds }) {
  const chances = new Map();
  const add = (value, words) => chances.set(value, (chances.get(value) ?? 0) + words / 2 ** 32);
  for (const [column, threshold] of thresholds.entries()) {
    add(first + column, threshold);
    add(first + column + cells[2 * column + 1], 2 ** (32 - bits) - threshold);
  }
  return chances;
}

describe('binomialTable', () => {
  test.each([...grid([1, 5, 100, 1e5]), [1e12, 0], [1e12, 1e-10], [1e12, 1 - 1e-10], [1e12, 1]])(
    'n = %d, p = %d',
    (n, p) => expectTableFit(binomialTable(n, p, 4096), new BinomialLaw(n, p), seeded('table', n, p)),
  );

  test.each([
    [3, 1e-10],
    [100, 0.5],
    [1e5, 0.03],
    [1e12, 1e-10],
    [1e12, 1 - 1e-10],
  ])('holds the masses that sampling cannot see at n = %d, p = %d', (n, p) => {
    const law = new BinomialLaw(n, p);
    const chances = [...chancesOf(binomialTable(n, p, 4096))].filter(([, chance]) => chance > 0);
    const errors = chances.map(([x, chance]) => Math.abs(Math.log(chance) - law.logDensity(x)));
    expect(Math.max(...errors)).toBeLessThan(1e-9);
    const values = chances.map(([x]) => x);
    expect(law.logAtMost(Math.min(...values) - 1)).toBeLessThan(Math.log(1e-20));
    expect(law.logAtLeast(Math.max(...values) + 1)).toBeLessThan(Math.log(1e-20));
  });

  test('is refused without room for it', () => {
    expect(binomialTable(10, 0.5, 11)).toBeInstanceOf(AliasTable);
    expect(binomialTable(10, 0.5, 10)).toBeUndefined();
    expect(binomialTable(1e12, 0.5, 4096)).toBeUndefined();
  });
});

describe('AliasTable', () => {
  test.each([
    ['one value', [3], 7],
    ['equal weights that fill the table', [1, 1, 1, 1], 0],
    ['one value more', [1, 1, 1, 1, 1], -2],
    ['zeros among the weights', [0, 5, 0, 0, 1, 0.01, 0], 0],
    ['values beyond 32 bits', [0.1, 0.2, 0.7], 1e12],
    ['many values', Array.from({ length: 1025 }, (_, i) => 1 / (i + 1)), 1],
  ])('%s', (name, weights, first) => {
    expectTableFit(new AliasTable(weights, first), lawOfWeights(weights, first), seeded(name));
  });

  // The word 1 is the only one that can give the value 1, so it must do so with 2³² times that value's chance.
  test.each([1e-10, 0])('a chance of %d is not rounded to a whole word', (chance) => {
    const table = new AliasTable([1 - chance, chance]);
    const random = seeded('refine', chance);
    const drawn = sample(DRAWS, () => table.draw(startingWith(random, [1])));
    const filled = sampleInBatches(DRAWS, (values, count) =>
      table.fill(startingWith(random, Array(count).fill(1)), values, count),
    );
    for (const values of [drawn, filled])
      expectFrequency(values.filter((x) => x === 1).length, DRAWS, chance * 2 ** 32);
  });
});

describe('binomialContender', () => {
  // Each floor lies just either side of where the draw turns to inversion from the top.
  test.each([
    [100, 0.5, 66],
    [100, 0.5, 67],
    [100, 0.8, 94],
    [100, 0.1, 23],
    [1e12, 1e-12, 7],
    [1e9, 0.3, 3e8 + 48_400],
    [10, 0, 1],
  ])('has the binomial law from its floor on: n = %d, p = %d, floor %d', (n, p, floor) => {
    const [random, law, draws] = [seeded('contender', n, p, floor), new BinomialLaw(n, p), 2e6];
    const reached = sample(draws, () => binomialContender(random, n, p, floor)).filter((x) => x >= floor);
    for (const step of [0, 1, 2]) {
      const level = floor + Math.ceil((step * law.spread) / 4);
      expectFrequency(reached.filter((x) => x >= level).length, draws, Math.exp(law.logAtLeast(level)), 3);
    }
  });
});
