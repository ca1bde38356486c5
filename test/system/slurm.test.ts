import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { holderOf } from '../store/support.js';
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
const folder = scratch({ 's.json': SCENARIO, 'endless.json': { ...SCENARIO, replicates: 1e11 } });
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
  return holderOf(ledger);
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

test("Slurm's own requeues use up no retry, and no job hides from a second submission", { timeout: SLOW }, async () => {
  const command = 'submit endless.json --shards 1 --retries 1 --out endless';
  const [, array, merge] = /array as job (\d+).*merge as job (\d+)/.exec(succeeds(command, folder).stderr);
  const task = `${array}_0`;
  slurm('scancel', merge);
  const expectSeen = () => {
    vi.stubEnv('SQUEUE_PARTITION', 'urgent');
    const { stderr } = bestarm(command, folder);
    vi.unstubAllEnvs();
    expect(stderr).toContain(`scancel ${array}`);
  };
  const holders = [undefined];
  const started = async () => {
    const ledger = join(folder, 'endless/ledger/shard-0-of-1.ledger');
    holders.push(await until(() => !holders.includes(holderOf(ledger)) && holderOf(ledger)));
    return holders.at(-1);
  };

  await started();
  slurm('scontrol', 'suspend', task);
  expectSeen();
  slurm('scontrol', 'resume', task);
  slurm('scontrol', 'requeue', task);
  expectSeen();
  await started();
  slurm('sbatch', '--partition=urgent', '--cpus-per-task=2', '--output=/dev/null', '--wrap=true');
  process.kill(await started(), 'SIGKILL');
  process.kill(await started(), 'SIGKILL');
  await cluster.drained();
  const log = textOf(folder, 'endless/slurm/1/shard-0.log');
  expect(log).toMatch(/status 130\. Requeueing.*status 137\. Requeueing.*status 137, and no retries are left/s);
});

test.each([
  ['--shards 21', 2, 'MaxArraySize is 20'],
  ['--shards 2 --partition none', 1, 'nvalid partition'],
])('Slurm refuses %s', (flags, status, message) => {
  const result = bestarm(`submit s.json --out refused ${flags}`, folder);
  expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
  expect(slurm('squeue', '--noheader')).toBe('');
});
