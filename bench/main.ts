// Times the built product on one thread beside the baselines, in one run. Usage: npm run bench [-- WORKLOAD…]
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { aligned } from '../src/cli/terminal.js';
import { Pool } from '../src/coordinator/pool.js';
import { median, warmUp } from '../src/jobs/bench.js';
import { type Job, jobOf } from '../src/jobs/job.js';
import { objectOf, type RegretRow } from '../src/jobs/rows.js';
import { runInMemory } from '../src/jobs/run.js';
import { resolveScenario } from '../src/scenario/index.js';
import { BASELINES, WORKLOADS, type Workload } from './workloads.js';

const REPEATS = 5;
const NATIVE = 'dist/bench/native_baseline';

function attempt(command: string, ...parameters: string[]): string | undefined {
  try {
    return execFileSync(command, parameters, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  } catch {
    return undefined;
  }
}

function baselineRate(workload: string, ...command: [string, ...string[]]): number {
  const line = attempt(...command, workload, String(BASELINES[workload]));
  return line ? JSON.parse(line).replicates_per_second : Number.NaN;
}

/** By the wall clock. The thread has started already, as Python has when its own clock starts. */
async function ownRate(job: Job, pool: Pool, unit: Workload['unit']): Promise<number> {
  let units = 0;
  const start = performance.now();
  await runInMemory(job, { pool }, ({ columns }) => (cells) => {
    const { replicates, pulls } = objectOf(columns, cells) as RegretRow;
    units += replicates * (unit === 'pulls' ? pulls : 1);
  });
  return (units * 1000) / (performance.now() - start);
}

mkdirSync('dist/bench', { recursive: true });
attempt('g++', '-O3', '-march=native', '-o', NATIVE, 'bench/baselines/native_baseline.cpp');

const wanted = process.argv.slice(2);
const rows = [];
for (const workload of WORKLOADS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const { name, unit, baseline, target } = workload;
  const [job, pool] = [jobOf(await resolveScenario(workload.scenario)), new Pool(1)];
  await warmUp(job, pool);
  const timings: number[][] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const numpy = baselineRate(baseline, 'python3', 'bench/baselines/numpy_baseline.py');
    const native = name === 'bernoulli' || name === 'gaussian' ? baselineRate(baseline, NATIVE) : Number.NaN;
    const own = await ownRate(job, pool, unit);
    timings.push([own, numpy, own / numpy, own / native]);
  }
  await pool.close();
  const [own, numpy, overNumpy, overNative] = timings[0].map(
    (_, i) => median(timings.map((timing) => timing[i])) || null,
  );
  const verdict = overNumpy && target ? (overNumpy >= target ? 'met' : 'missed') : null;
  rows.push([name, unit, own, baseline, numpy, overNumpy, target ?? null, verdict, overNative]);
  console.error(`timed ${name}`);
}
console.log(
  await aligned(['workload', 'unit', 'a second', 'NumPy workload', 'a second', '× NumPy', 'target', '', '× C++'], rows),
);
if (rows.some((row) => row[4] === null)) console.error('The comparison needs python3 with NumPy, and g++ for C++.');
