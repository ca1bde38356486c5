import { Pool } from '../coordinator/pool.js';
import type { Progress } from '../coordinator/progress.js';
import { RunError } from '../errors.js';
import type { Overview } from '../report/overview.js';
import { disagreement } from '../report/summary.js';
import type { Scenario } from '../scenario/index.js';
import { type ExecutionOptions, execute } from './execution.js';
import { type Job, jobOf } from './job.js';
import { objectOf, type Results } from './rows.js';
import { fillTables, type Sink, type Table, tablesOf } from './tables.js';

export interface RunOptions {
  /** Default: the cores that this process may use. */
  threads?: number;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called a few times a second, and at the end. */
  onProgress?(progress: Progress): void;
  /** A folder for the tables, manifest, figures and ledger. Without it, no file is written. */
  out?: string;
  /** Reuses no work that is stored in `out`. */
  fresh?: boolean;
  /** Where the scenario's data files and modules are found. Default: the working directory. */
  directory?: string;
}

export function checkAgreement(overview: Overview): void {
  const message = disagreement(overview);
  if (message) throw new RunError(message);
}

/** Runs a job without writing a file. */
export function runInMemory(job: Job, options: ExecutionOptions, sinkFor: (table: Table) => Sink): Promise<Overview> {
  const tables = tablesOf(job.experiment);
  return execute(job, options, async (execution) => {
    await fillTables(execution, tables, tables.map(sinkFor));
    return execution.overview;
  });
}

/** Runs a scenario on worker threads, and returns the rows of its tables. */
export async function run(scenario: Scenario, options: RunOptions = {}): Promise<Results> {
  const { threads, signal, onProgress, out, fresh, directory } = options;
  const results: Results = { regret: [], pac: [] };
  const sinkFor = ({ goal, perInstance, layout }: Table): Sink => {
    const rows: never[] = [];
    results[perInstance ? (`${goal}Instances` as const) : goal] = rows;
    return (cells) => rows.push(objectOf(layout.columns, cells) as never);
  };
  const pool = new Pool(threads);
  try {
    const { resolveScenario } = await import('../scenario/index.js');
    const job = jobOf(await resolveScenario(scenario, { directory }));
    const execution = { pool, signal, onProgress };
    if (out === undefined) checkAgreement(await runInMemory(job, execution, sinkFor));
    else {
      const { publish } = await import('./publish.js');
      checkAgreement((await publish(job, { ...execution, out, reuse: fresh ? [] : [out], sinkFor })).overview);
    }
    return results;
  } finally {
    await pool.close();
  }
}
