import { RunError } from '../errors.js';
import { describeRow, type Experiment, type Goal, goalsOf, instanceCount } from '../experiment/experiment.js';
import type { Cell } from '../plan/result.js';
import { Layout } from '../report/columns.js';
import type { Execution } from './execution.js';

export interface Table {
  /** `regret`, `pac`, `regret-instances` or `pac-instances`. */
  name: string;
  goal: Goal;
  perInstance: boolean;
  layout: Layout;
}

/** Takes one table's lines. It returns a promise only when the next must wait. */
export type Sink = (cells: Cell[]) => unknown;

export const tablesOf = (experiment: Experiment, partial = false): Table[] =>
  goalsOf(experiment).flatMap((goal) =>
    (experiment.perInstance ? [false, true] : [false]).map((perInstance) => ({
      name: perInstance ? `${goal}-instances` : goal,
      goal,
      perInstance,
      layout: new Layout(goal, { perInstance, partial }),
    })),
  );

/** Runs the job, and hands each line of each table to that table's sink. */
export async function fillTables(execution: Execution, tables: Table[], sinks: Sink[]): Promise<void> {
  for await (const { row, result, lines } of execution.rows()) {
    for (const [t, { goal, perInstance, layout }] of tables.entries()) {
      if (goal !== row.goal || (!result && layout.columns.includes('partial'))) continue;
      if (!result)
        throw new RunError(`The ledgers lack part of ${describeRow(row)}. Run the shards again to restore it.`);
      let instance = 0;
      for (const line of perInstance ? lines() : [result]) {
        execution.signal.throwIfAborted();
        const wait = sinks[t](layout.cellsOf(row, line, perInstance ? 1 : instanceCount(row.source), instance++));
        if (wait instanceof Promise) await wait;
      }
    }
  }
}
