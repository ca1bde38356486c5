import { expect, test } from 'vitest';
import * as z from 'zod';
import { scenarioJsonSchema } from '../../src/scenario/index.js';

test('the shipped schema is current (update it with vitest run -u)', async () => {
  await expect(`${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../scenarios/scenario.schema.json',
  );
});

test('an editor accepts good scenarios and marks bad ones', () => {
  const schema = z.fromJSONSchema(scenarioJsonSchema());
  const good = {
    seed: 7,
    instances: [
      { means: [0.5, { mean: 0.4, times: 3 }] },
      { family: 'gaussian', sigma: 2, one_best: { arms: [2], gap: 'worst' } },
    ],
    regret: { budgets: { from: 10, to: 100, count: 3 }, algorithms: [{ module: './mine.ts', rate: 1 }] },
    pac: { epsilon: 0.1, delta: [0.1], algorithms: ['naive', { name: 'naive', constant: 4 }] },
  };
  expect(schema.safeParse(good).error).toBeUndefined();
  for (const change of [
    { instances: undefined },
    { instances: [{ means: [0.5, 0.4], sigma: 1 }] },
    { pac: { epsilon: 0.1 } },
    { pac: { ...good.pac, delta: 5 } },
    { pac: { ...good.pac, algorithms: ['uniform'] } },
    { replicates: 1.5 },
  ]) {
    expect(schema.safeParse({ ...good, ...change }).success, JSON.stringify(change)).toBe(false);
  }
});
