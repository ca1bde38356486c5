import { createHash } from 'node:crypto';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENGINE } from '../src/version.js';
import { entryOf, everyAlgorithm } from './catalogue.js';
import { manifestOf, parseCsv, scratch, succeeds, tablesIn, textOf } from './support.js';

/**
 * The hash of the tables below, for each version of the engine. If it changes, stored work has gone stale: raise ENGINE
 * and add a line. Never edit a line. These tests show that results are unchanged; others show that they are right.
 */
const PINNED = { 1: '4da9a76bacbc7773' };

const families = ['bernoulli', 'gaussian', 'poisson', 'exponential', 'beta', 'categorical'];
const fixed = families.map((family) => entryOf(family, [0.8, 0.5, 0.5, 0.2]));
const others = [
  { name: 'random', random: { instances: 20, arms: 6 } },
  { name: 'wide', means: { from: 0.9, to: 0.1, count: 100 } },
  { name: 'crowd', means: [{ mean: 0.6, times: 30 }, 0.4] },
  { name: 'worst', one_best: { arms: 4, gap: 'worst' } },
  { name: 'lower', family: 'gaussian', minimize: true, random: { instances: 3, arms: 3 } },
];
const SCENARIOS = [
  everyAlgorithm(fixed, { replicates: 70 }),
  everyAlgorithm([fixed[0]], { precision: 0.1, max_replicates: 3000 }),
  { instances: fixed, regret: { budgets: [4, 400] }, method: 'pulls', replicates: 1100 },
  { instances: fixed.toSpliced(4, 1), regret: { budgets: [4, 100, 1e3, 1e9] }, precision: 0.1 },
  { instances: fixed.slice(0, 4), regret: { budgets: [4, 1e4] }, method: 'conditional', replicates: 50 },
  {
    instances: others,
    regret: { budgets: [300, 1e5] },
    pac: { epsilon: 0.1, delta: 0.01 },
    precision: 0.1,
    per_instance: true,
  },
  { instances: others, regret: { algorithms: ['uniform', 'ucb'], budgets: 500 }, replicates: 2 },
];

test('results change only with the version of the engine', () => {
  const hash = createHash('sha256');
  for (const scenario of SCENARIOS) {
    const folder = scratch({ 's.json': { ...scenario, figures: false } });
    succeeds('run s.json --out out', folder);
    hash.update(JSON.stringify(tablesIn(folder, 'out')));
  }
  expect(hash.digest('hex').slice(0, 16)).toBe(PINNED[ENGINE]);
});

test('a stored output folder of format 1 opens whole', async () => {
  const folder = scratch();
  cpSync('test/fixtures/format-1', folder, { recursive: true });
  const stored = tablesIn(folder, 'out');

  succeeds('merge out --out merged', folder);
  for (const [name, text] of Object.entries(stored)) {
    expect(await parseCsv(textOf(folder, 'merged', name))).toMatchObject(await parseCsv(text));
  }
  succeeds('plot out', folder);
  expect(readdirSync(join(folder, 'out'))).toContain('regret.pdf');
  succeeds('run scenario.yaml --out out', folder);
  expect(manifestOf(folder, 'out').rows.reused).toBe(ENGINE === 1 ? 4 : 0);
});
