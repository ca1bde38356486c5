import { describe, expect, test } from 'vitest';
import { COUNTLESS, logBetaCdf } from '../../src/math/beta.js';
import { logNormalCdf } from '../../src/math/normal.js';
import { BetaStrips } from '../../src/random/beta-strips.js';
import { beta, gamma } from '../../src/random/gamma.js';
import { fillNormal, LAYER_WIDTHS, normal } from '../../src/random/normal.js';
import { expectClose, expectFit, expectFrequency, sample, sampleInBatches, seeded } from '../statistics.js';
import { betaLaw, normalLaw, startingWith } from './support.js';

const bell = (x) => Math.exp(-0.5 * x * x);

test('every layer of the ziggurat has the same area, the top one included', () => {
  const area = LAYER_WIDTHS[0] * bell(LAYER_WIDTHS[1]);
  expect(LAYER_WIDTHS.at(-1)).toBe(0);
  for (let i = 1; i < LAYER_WIDTHS.length - 1; i++)
    expectClose(LAYER_WIDTHS[i] * (bell(LAYER_WIDTHS[i + 1]) - bell(LAYER_WIDTHS[i])), area, 1e-9);
});

test('fillNormal shifts and scales its slow cases too, and writes no more than it is asked for', () => {
  const [standard, moved] = [new Float64Array(1024), new Float64Array(1024)];
  const words = [0x7ffffc00, 0x7fffffff];
  fillNormal(startingWith(seeded('scale'), words), standard, 1000, 0, 1);
  fillNormal(startingWith(seeded('scale'), words), moved, 1000, 5, 3);
  expect(moved).toEqual(standard.map((z, i) => (i < 1000 ? 5 + 3 * z : 0)));
});

describe.each([
  ['normal', (source, count) => sample(count, () => normal(source(1)))],
  [
    'fillNormal',
    (source, count) => sampleInBatches(count, (values, size) => fillNormal(source(size), values, size, 0, 1)),
  ],
])('%s', (name, draw) => {
  const fromWord = (word, count) => {
    const random = seeded(name, word);
    return draw((size) => startingWith(random, Array(size).fill(word)), count);
  };

  test('is normal', () => {
    const random = seeded(name);
    expectFit(
      draw(() => random, 1_000_000),
      normalLaw(),
    );
  });

  test.each([
    [1, 0x7ffffc00],
    [-1, 1 << 31],
  ])('follows the tail beyond the base layer, on side %d', (side, word) => {
    const logBeyond = (x) => Math.min(0, logNormalCdf(-x) - logNormalCdf(-LAYER_WIDTHS[1]));
    expectFit(
      fromWord(word, 100_000).map((x) => side * x),
      { logAtLeast: logBeyond, logAtMost: (x) => Math.log(-Math.expm1(logBeyond(x))) },
    );
  });

  test.each([1, 500, 1023])('keeps a point in the wedge of layer %d as often as it is under the curve', (layer) => {
    const [outer, inner] = [LAYER_WIDTHS[layer], LAYER_WIDTHS[layer + 1]];
    const step = Math.floor(((0.3 * outer + 0.7 * inner) / outer) * 2 ** 21);
    const x = ((step + 0.5) / 2 ** 21) * outer;
    const kept = fromWord((step << 10) | layer, 20_000).filter((value) => value === x);
    expectFrequency(kept.length, 20_000, (bell(x) - bell(outer)) / (bell(inner) - bell(outer)));
  });
});

test.each([1, 1.001, 2, 7.5, 100, 1e6, 1e12])('gamma with shape %d', (shape) => {
  const random = seeded('gamma', shape);
  expectFit(
    sample(100_000, () => gamma(random, shape)),
    {
      logAtMost: (x) => logBetaCdf(shape, COUNTLESS, x / COUNTLESS, 1),
      logAtLeast: (x) => logBetaCdf(COUNTLESS, shape, 1, x / COUNTLESS),
    },
  );
});

describe('beta', () => {
  test.each([
    [1, 1],
    [0.999, 1.001],
    [1.001, 0.999],
    [0.5, 0.5],
    [0.05, 3],
    [2, 5],
    [0.3, 1e9],
    [3e11, 7e11],
  ])('with shapes %d and %d', (a, b) => {
    const random = seeded('beta', a, b);
    expectFit(
      sample(50_000, () => beta(random, a, b)),
      betaLaw(a, b),
    );
  });

  // Most of these draws round to 0 or 1, so only the mass on each side of a point can be compared.
  test.each([
    [0.001, 0.003],
    [2e-10, 2],
    [2, 0.01],
  ])('stays in [0, 1] with shapes %d and %d', (a, b) => {
    const random = seeded('beta', a, b);
    const values = sample(50_000, () => beta(random, a, b));
    expect(values.every((x) => x >= 0 && x <= 1)).toBe(true);
    for (const x of [1e-200, 1e-10, 0.5, 1 - 1e-10])
      expectFrequency(
        values.filter((value) => value <= x).length,
        values.length,
        Math.exp(betaLaw(a, b).logAtMost(x)),
        4,
      );
  });
});

test.each([
  [1, 1],
  [0.6, 1.4],
  [0.5, 0.5],
  [0.05, 3],
  [3, 0.4],
  [2, 5],
  [1.01, 499],
  [250, 250],
])('strips give the beta law with shapes %d and %d', (a, b) => {
  const [random, strips] = [seeded('strips', a, b), new BetaStrips(a, b)];
  expectFit(
    sample(200_000, () => strips.draw(random)),
    betaLaw(a, b),
  );
});
