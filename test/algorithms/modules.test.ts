import { expect, test } from 'vitest';
import { bestarm, rowsOf, scratch, textOf } from '../support.js';

const instances = [{ name: 'three', means: [0.3, 0.6, 0.5] }];

const moduleOf = (play, more = '') => `export default {
  name: 'mine',
  goal: 'regret',${more}
  prepare: ({ arms, budget }) => (bandit, random) => {
    ${play}
  },
};`;

const scenarioFor = (module, options = {}) => ({
  instances,
  regret: { algorithms: { module, ...options }, budgets: 30 },
  replicates: 5000,
});

test.each(['mine.ts', 'mine.js', 'mine.mjs'])(
  '%s runs with no build step, and its own bound gets a verdict',
  async (name) => {
    const folder = scratch({ [name]: moduleOf('return random.integer(arms);', ' bound: (_, { claim }) => claim,') });
    const verdicts = [];
    for (const claim of [0.1, 0.2, 0.4]) {
      const [row] = await rowsOf(scenarioFor(name, { claim }), folder);
      expect(row).toMatchObject({ algorithm: `mine(claim=${claim})`, pulls: 0, bound: claim });
      verdicts.push(row.verdict);
    }
    expect(verdicts).toEqual(['violated', 'holds', 'vacuous']);
  },
);

test('a copy of a built-in algorithm gives the very same row', async () => {
  const source = textOf('src/algorithms/fixed-budget/successive-rejects.ts');
  const copy = source
    .replace('../toolkit/index.js', 'bestarm/toolkit')
    .replace(/export const \w+: Algorithm =/, 'export default');
  const regret = { algorithms: ['successive-rejects', { module: 'copy.ts', label: 'copy' }], budgets: 100 };
  const [builtIn, copied] = await rowsOf({ instances, regret }, scratch({ 'copy.ts': copy }));
  expect(copied).toEqual({ ...builtIn, algorithm: 'copy' });
});

test.each([
  ["throw new Error('no luck');", /mine\.ts:5: no luck/],
  ['bandit.pull(3, 1);', /mine\.ts:5: pulled arm 3, but the arms are 0 to 2/],
  ['bandit.pull(0.5);', /mine\.ts:5: pulled arm 0.5/],
  ['bandit.pull(0, 2.5);', /mine\.ts:5: asked for 2.5 pulls/],
  ['bandit.pull(0, budget + 1);', /mine\.ts:5: asked for 31 pulls in all, but the budget is 30/],
  ['try { bandit.pull(0, 99); } catch {} return 0;', /mine\.ts:5: asked for 99 pulls/],
  ['return 7;', /mine\.ts: recommended arm 7/],
  ['', /mine\.ts: recommended arm undefined/],
])('%s stops the run with the place and the row', (play, message) => {
  const { status, stderr } = bestarm(
    'run s.json',
    scratch({ 'mine.ts': moduleOf(play), 's.json': scenarioFor('mine.ts') }),
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).toMatch(/^[^\n]*mine on three, T = 30\)\n$/);
});

test.each([
  ['dies', moduleOf('process.exit(9);')],
  [
    'cannot load the module',
    `import { isMainThread } from 'node:worker_threads';\nif (!isMainThread) throw new Error('not here');\n${moduleOf('return 0;')}`,
  ],
])('a worker that %s ends the run with a message', (_, source) => {
  const { status, stderr } = bestarm('run s.json', scratch({ 'mine.mjs': source, 's.json': scenarioFor('mine.mjs') }));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^bestarm: A worker thread stopped: [^\n]+\n$/)]);
});
