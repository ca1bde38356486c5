import { join } from 'node:path';
import { expect, test } from 'vitest';
import { uniform } from '../../dist/src/algorithms/fixed-budget/uniform.js';
import { rowAt } from '../../dist/src/experiment/experiment.js';
import { InputError, run } from '../../dist/src/index.js';
import { checkAgreement } from '../../dist/src/jobs/run.js';
import { evaluate } from '../../dist/src/plan/evaluate.js';
import { ROW } from '../../dist/src/plan/piece.js';
import { Overview } from '../../dist/src/report/overview.js';
import { resolveScenario } from '../../dist/src/scenario/index.js';
import { Simulator } from '../../dist/src/simulate/simulator.js';
import { parseCsv, scratch, textOf } from '../support.js';

const scenario = { instances: [{ means: [0.6, 0.4] }], regret: { budgets: [20, 1e6] }, figures: false };

test('the rows have the columns of the tables, and values below 1e-308 survive as logarithms', async () => {
  const out = join(scratch(), 'out');
  const fractions = [];
  const results = await run(scenario, { threads: 1, onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(await run(scenario, { out })).toEqual(results);
  const [line] = await parseCsv(textOf(out, 'regret.csv'));
  expect(Object.entries(results.regret[0]).map(([column, value]) => [column, String(value ?? '')])).toEqual(
    Object.entries(line),
  );
  expect(results).toMatchObject({ pac: [], regret: [{ T: 20 }, { simple_regret: 0, exact: 0 }] });
  expect(results.regret[1].log10_estimate).toBeCloseTo(results.regret[1].log10_exact, 1);
  expect(fractions.at(-1)).toBe(1);
});

test('per-instance rows average to their row', async () => {
  const { regret, regretInstances } = await run({
    instances: [{ random: { instances: 40, arms: 3 } }],
    regret: { budgets: 300 },
    per_instance: true,
  });
  for (const column of ['simple_regret', 'exact', 'bound', 'error_rate', 'cumulative_regret']) {
    expect(regretInstances.reduce((sum, row) => sum + row[column], 0) / 40 / regret[0][column], column).toBeCloseTo(
      1,
      10,
    );
  }
  expect(regretInstances[regret[0].worst_instance - 1].max_ratio).toBe(
    Math.max(...regretInstances.map((row) => row.max_ratio)),
  );
});

test('a signal stops the run with its reason, however much work is left', async () => {
  const controller = new AbortController();
  const running = run(
    { instances: [{ random: { instances: 1e8, arms: 2 } }], regret: { budgets: 20 }, replicates: 1e12 },
    { signal: controller.signal, onProgress: () => controller.abort(new Error('enough')) },
  );
  await expect(running).rejects.toThrow('enough');
});

test('bad input is an InputError that names the key', async () => {
  await expect(run({ ...scenario, precision: 2 })).rejects.toThrow(/^precision is 2/);
  await expect(run(scenario, { threads: 0.5 })).rejects.toThrow(InputError);
});

test.each([{ means: [0.6, 0.4] }, { random: { instances: 5000, arms: 2 } }])(
  'an exact value that is off fails the run: %j',
  async (entry) => {
    const replicates = entry.random ? 10 : 1e5;
    const { experiment } = await resolveScenario({
      instances: [entry],
      regret: { budgets: 4 },
      replicates,
      method: 'sums',
    });
    const row = rowAt(experiment, 0);
    const check = (logFactor) => {
      const simulator = new Simulator(row, uniform);
      simulator.logExact = (instance) => Simulator.prototype.logExact.call(simulator, instance) + logFactor;
      const { result } = JSON.parse(evaluate(simulator, ROW, { work: Infinity, milliseconds: Infinity }).value);
      const overview = new Overview();
      overview.count({ row, result, origin: 'computed' });
      checkAgreement(overview);
    };
    check(0);
    expect(() => check(0.3)).toThrow(/disagrees with the exact value/);
  },
);
