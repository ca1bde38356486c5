import { expect, test } from 'vitest';
import { expectNear, rowsOf } from '../support.js';

const gaussian = (means, more = {}) => [{ family: 'gaussian', means, ...more }];

test.each([
  [{ family: 'exponential', means: [1, 1000] }, 3],
  [{ family: 'exponential', means: [1, 100], minimize: true }, 4],
  [{ family: 'bernoulli', means: [1e-3, 1e-7] }, 1e4],
  [{ family: 'poisson', means: [1, 1e-4] }, 10],
])('auto sees that a loss is rare although the laws are skewed: %j', async (entry, n) => {
  const [row] = await rowsOf({ instances: [entry], regret: { budgets_per_arm: n } });
  expect(row).toMatchObject({ method: 'importance', converged: true });
  expectNear(row, row.log10_exact);
});

test('no probability passes 1', async () => {
  const instances = gaussian([1, { mean: 0.999, times: 300 }]);
  const pac = { algorithms: { name: 'naive', constant: 1e-9 }, epsilon: 1e-4, delta: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6] };
  const rows = await rowsOf({
    instances,
    regret: { budgets_per_arm: [1, 2, 3, 4, 5, 6] },
    pac,
    method: 'importance',
    replicates: 3000,
  });
  expect(Math.max(...rows.map((row) => row.error_rate ?? row.ci_high))).toBe(1);
});

test.each(['auto', 'importance', 'conditional'])(
  '%s: a shift of Gaussian means changes nothing, at any depth',
  async (method) => {
    const rowsAt = (shift) =>
      rowsOf({
        instances: gaussian([shift + 2 ** -13, shift, shift - 1]),
        regret: { budgets_per_arm: [10, 1e12] },
        method,
        replicates: 2e4,
      });
    const [near, far] = [await rowsAt(0), await rowsAt(-1e8)];
    for (const [i, row] of far.entries()) {
      expect(row.log10_exact).toBeCloseTo(near[i].log10_exact, 6);
      expectNear(row, row.log10_exact);
    }
  },
);

test('at the greatest depth the bound still holds, and the simulation agrees with exact', async () => {
  const [row] = await rowsOf({ instances: gaussian([6, 0]), regret: { budgets_per_arm: 1e12 }, replicates: 5000 });
  expect(row.verdict).toBe('holds');
  expect(row.log10_estimate).toBeCloseTo((-9e12 - Math.log(Math.sqrt(1.8e13 * 2 * Math.PI) / 6)) / Math.LN10, 1);
});

test.each([
  [
    { instances: gaussian([1, 0], { sigma: 0.001 }), regret: { budgets: 2e11 } },
    /regret.budgets .*exp\(−1e13\).*lower the budget/,
  ],
  [{ instances: gaussian([1e15, 1e15 + 1]), regret: { budgets: 20 } }, /instances\[0\] .*subtract a constant/],
  [{ instances: gaussian([1e200, 0], { sigma: 1e200 }), regret: { budgets: 20 } }, /1e\+200 is outside/],
  [{ instances: [{ family: 'exponential', means: [1e-200, 1] }], regret: { budgets: 20 } }, /1e-200 is outside/],
  [
    { instances: [{ means: [0.6, 0.4] }], pac: { algorithms: 'median-elimination', epsilon: 1e-7, delta: 0.1 } },
    /limit is 1e12; raise ε/,
  ],
])('what doubles cannot hold is refused: %j', async (scenario, message) => {
  await expect(rowsOf(scenario)).rejects.toThrow(message);
});

test('a row stops once so many replicates are capped that it could never hold', async () => {
  const pac = { algorithms: 'lucb', epsilon: 0.05, delta: 0.1, max_pulls: 20 };
  const [row] = await rowsOf({ instances: [{ means: [0.6, 0.5] }], pac, method: 'sums' });
  expect(row).toMatchObject({ capped: row.replicates, verdict: 'inconclusive', converged: false });
  expect(row.replicates).toBeLessThanOrEqual(1024);
});
