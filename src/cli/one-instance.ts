import type { Pool } from '../coordinator/pool.js';
import { type Goal, rowCount } from '../experiment/experiment.js';
import { jobOf } from '../jobs/job.js';
import { runInMemory } from '../jobs/run.js';
import { Layout } from '../report/columns.js';
import { caveats } from '../report/summary.js';
import { type FamilyFlags, resolveFlags, splitSigma } from './flag-scenario.js';
import { type CommonFlags, listIn } from './flags.js';
import { printTable } from './print-table.js';
import { attended, exitCodeOf } from './running.js';
import { say } from './terminal.js';

export interface OneInstanceFlags extends CommonFlags, FamilyFlags {
  means: string;
  algorithm?: string;
  seed?: string;
  precision?: string;
  replicates?: string;
  'max-replicates'?: string;
  method?: string;
  exact?: boolean;
  check?: boolean;
}

function scenarioOf(flags: OneInstanceFlags, goal: Goal, points: object): object {
  const { algorithm = goal === 'regret' ? 'uniform' : 'naive', seed, precision, replicates, method, exact } = flags;
  const [ofFamily, ofAlgorithm] = splitSigma(flags);
  const algorithms = algorithm
    .split(',')
    .map((name) => ({ [/\.[cm]?[jt]s$/.test(name) ? 'module' : 'name']: name.trim(), ...ofAlgorithm }));
  const instances = [{ ...ofFamily, means: listIn(flags.means) }];
  const max_replicates = flags['max-replicates'];
  return { instances, [goal]: { algorithms, ...points }, seed, precision, replicates, max_replicates, method, exact };
}

/** `regret` and `pac`: one instance from flags, and one table on standard output. */
export async function printOneInstance(
  flags: OneInstanceFlags,
  pool: Pool,
  goal: Goal,
  points: object,
  main: string[],
): Promise<number> {
  const [overview, printer] = await attended(flags, '', async (options) => {
    const job = jobOf(await resolveFlags(scenarioOf(flags, goal, points)));
    const shown = flags.algorithm?.includes(',') ? ['algorithm', ...main] : main;
    const printer = printTable(new Layout(goal).columns, rowCount(job.experiment), shown);
    return [await runInMemory(job, { ...options, pool }, () => printer.write), printer] as const;
  });
  await printer.end();
  say(flags.quiet, caveats(overview));
  return exitCodeOf(overview, flags.check);
}
