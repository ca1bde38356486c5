// Times the built product on one thread beside its rivals, in turn and in one run. Usage: npm run bench [-- WORKLOAD…]
import { aligned } from '../src/cli/terminal.js';
import { Pool } from '../src/coordinator/pool.js';
import { median, warmUp } from '../src/jobs/bench.js';
import { type Job, jobOf } from '../src/jobs/job.js';
import { objectOf, type PacRow, type RegretRow } from '../src/jobs/rows.js';
import { runInMemory } from '../src/jobs/run.js';
import type { Cell } from '../src/metrics/cells.js';
import { resolveScenario } from '../src/scenario/index.js';
import { type Measured, MISSING, runRival } from './rivals.js';
import { type Comparison, WORKLOADS } from './workloads.js';

const REPEATS = 5;
/** Two results count as the same within this many standard errors of their difference. */
const TOLERANCE = 4.5;

type Own = Partial<RegretRow & PacRow> & { replicates: number; pulls: number; std_error: number; seconds: number };

/** By the wall clock. The thread has started already, as Python has when its own clock starts. */
async function timeOwn(job: Job, pool: Pool): Promise<Own> {
  let row = {};
  const start = performance.now();
  await runInMemory(job, { pool }, ({ columns }) => (cells) => {
    row = objectOf(columns, cells);
  });
  return { ...row, seconds: (performance.now() - start) / 1000 } as Own;
}

/** Whether a rival has our loss and our pulls. Its standard errors are ours, scaled to its replicates. */
function doesTheSame(own: Own, { loss, pulls = own.pulls }: Measured, { replicates }: Comparison): boolean {
  const slack = TOLERANCE * Math.sqrt(1 + own.replicates / replicates);
  const hasLoss = Math.abs(loss - (own.simple_regret ?? own.failure_rate ?? 0)) <= slack * own.std_error;
  return hasLoss && Math.abs(pulls - own.pulls) <= slack * (own.pulls_std_error ?? 0) + 1e-9;
}

const wanted = process.argv.slice(2);
const rows: Cell[][] = [];
const missing = new Set<string>();
for (const { name, scenario, comparisons } of WORKLOADS.filter(
  ({ name }) => wanted.length === 0 || wanted.includes(name),
)) {
  const [job, pool] = [jobOf(await resolveScenario(scenario)), new Pool(1)];
  await warmUp(job, pool);
  const rounds: { own: Own; rivals: (Measured | undefined)[] }[] = [];
  while (rounds.length < REPEATS) rounds.push({ rivals: comparisons.map(runRival), own: await timeOwn(job, pool) });
  await pool.close();

  for (const [c, comparison] of comparisons.entries()) {
    const { rival, program, target, yardstick } = comparison;
    const unit = yardstick ?? 'replicates';
    const rateOf = ({ replicates, pulls, seconds }: Own): number =>
      (replicates * (unit === 'pulls' ? pulls : 1)) / seconds;
    const first = rounds[0].rivals[c];
    const ratio = first && median(rounds.map(({ own, rivals }) => rateOf(own) / (rivals[c]?.rate ?? Number.NaN)));
    const isSame = first && !yardstick ? doesTheSame(rounds[0].own, first, comparison) : undefined;
    const verdict =
      isSame === false ? 'NOT THE SAME JOB' : !ratio ? 'not run' : target ? (ratio >= target ? 'met' : 'missed') : null;
    if (!first) missing.add(MISSING[rival]);
    if (isSame === false) process.exitCode = 1;
    rows.push([
      name,
      median(rounds.map(({ own }) => rateOf(own))),
      unit,
      `${rival} ${program}`,
      ratio ?? null,
      target ?? null,
      verdict,
      isSame ? 'yes' : null,
    ]);
  }
  console.error(`timed ${name}`);
}
console.log(await aligned(['workload', 'a second', 'unit', 'rival', 'ours ÷ rival', 'target', '', 'same job'], rows));
for (const line of missing) console.log(line);
