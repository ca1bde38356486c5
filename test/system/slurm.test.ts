import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bestarm, scratch, succeeds, tablesIn, textOf } from '../support.js';
import { Cluster, slurm, until } from './cluster.js';

const SCENARIO = {
  instances: [{ means: { from: 0.5, to: 0.3, count: 20 } }],
  regret: { budgets: [2000, 4000] },
  method: 'sums',
  replicates: 2e7,
  figures: false,
};
const OUT = `-a 'b' "c" $(x) %j %2 δ\nd`;
const AGAIN = 'back\\slash%j';
const SLOW = 400_000;

const cluster = new Cluster();
const folder = scratch({ 's.json': SCENARIO });
const submit = (out, ...more) => succeeds(['submit', 's.json', '--shards', '3', '--out', out, ...more], folder);

beforeAll(async () => {
  await cluster.start(scratch());
  succeeds('run s.json --out plain', folder);
}, SLOW);
afterAll(() => cluster.stop(), SLOW);

/** Waits until a shard has stored some of its work, and returns its process id. */
async function midRun(out, index) {
  const ledger = join(folder, out, 'ledger', `shard-${index}-of-3.ledger`);
  await until(() => existsSync(ledger) && textOf(ledger).includes(' tally'));
  return Number(textOf(`${ledger}.owner`).split(' ')[1]);
}

test('an array with a task killed in mid-run gives the tables of one run', { timeout: SLOW }, async () => {
  submit(OUT, '--partition', 'debug', '--time', '10', '--sbatch', 'comment=$(x) y');
  // The last task is the one whose job id is also the array's.
  process.kill(await midRun(OUT, 2), 'SIGKILL');
  await cluster.drained();
  const log = (index) => textOf(folder, OUT, 'slurm', '1', `shard-${index}.log`);
  expect(log(2)).toMatch(/status 137\. Requeueing.*Shard 2\/3 is done/s);
  for (const index of [0, 1]) expect(log(index).match(/is done/g)).toHaveLength(1);
  expect(tablesIn(folder, OUT)).toEqual(tablesIn(folder, 'plain'));
});

test('a cancelled task stays cancelled, and a second submission runs it alone', { timeout: SLOW }, async () => {
  const array = /array as job (\d+)/.exec(submit(AGAIN).stderr)[1];
  await midRun(AGAIN, 0);
  slurm('scancel', `${array}_0`);
  const early = bestarm(`submit s.json --shards 3 --out ${AGAIN}`, folder);
  expect([early.status, early.stderr]).toEqual([2, expect.stringContaining(`scancel ${array}`)]);
  await cluster.drained();
  expect(textOf(folder, AGAIN, 'slurm/1/shard-%a.log')).toContain('Finished work is saved');
  expect(textOf(folder, AGAIN, 'slurm/1/merge.log')).toContain('unfinished: shard 0/3.');

  expect(submit(AGAIN, '--cpus-per-task', '2').stderr).toContain('Left to run: 0.');
  await cluster.drained();
  expect(tablesIn(folder, AGAIN)).toEqual(tablesIn(folder, 'plain'));
});

test.each([
  ['--shards 21', 2, 'MaxArraySize is 20'],
  ['--shards 2 --partition none', 1, 'nvalid partition'],
])('Slurm refuses %s', (flags, status, message) => {
  const result = bestarm(`submit s.json --out refused ${flags}`, folder);
  expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
  expect(slurm('squeue', '--noheader')).toBe('');
});
