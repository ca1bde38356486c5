import type { AlgorithmSpec, AnyAlgorithm } from '../src/algorithms/algorithm.js';
import { loadAlgorithm, placeOf } from '../src/algorithms/load.js';
import { messageOf } from '../src/errors.js';
import { algorithmsOf, describeRow, type Experiment, type Row, rowAt } from '../src/experiment/experiment.js';
import { type Attempt, evaluate } from '../src/plan/evaluate.js';
import type { Reply, Task } from '../src/plan/task.js';
import { Simulator } from '../src/simulate/simulator.js';

const BATCH_MILLISECONDS = 50;
const ROW_ALLOWANCE = { work: 5e7, milliseconds: 250 };
const PIECE_ALLOWANCE = { work: Infinity, milliseconds: 2000 };
const SIMULATORS_KEPT = 8;

let job = -1;
let experiment: Experiment;
const algorithms = new Map<AlgorithmSpec, AnyAlgorithm>();
const simulators = new Map<number, Simulator>();

/** Every module loads now, so that an edit made while the run goes on cannot reach it. */
async function join(task: Task): Promise<void> {
  experiment = JSON.parse(Buffer.from(task.experiment).toString());
  algorithms.clear();
  simulators.clear();
  for (const spec of algorithmsOf(experiment)) algorithms.set(spec, await loadAlgorithm(spec));
  job = task.job;
}

function simulatorOf(index: number, row: Row): Simulator {
  const simulator = simulators.get(index) ?? new Simulator(row, algorithms.get(row.algorithm) as AnyAlgorithm);
  simulators.set(index, simulator);
  if (simulators.size > SIMULATORS_KEPT) simulators.delete(simulators.keys().next().value as number);
  return simulator;
}

function explain(error: unknown, row: Row): string {
  const { module } = row.algorithm;
  return `${module ? `${placeOf(error, module.path)}: ` : ''}${messageOf(error)} (row: ${describeRow(row)})`;
}

/** The entry point of each thread in the pool. */
export default async function perform(task: Task): Promise<Reply> {
  if (task.job !== job) await join(task);
  const start = performance.now();
  const allowance = task.piece.kind === 'row' ? ROW_ALLOWANCE : PIECE_ALLOWANCE;
  const attempts: Attempt[] = [];
  for (const index of task.rows) {
    const row = rowAt(experiment, index);
    try {
      attempts.push(evaluate(simulatorOf(index, row), task.piece, allowance));
    } catch (error) {
      return { failure: explain(error, row) };
    }
    if (performance.now() - start > BATCH_MILLISECONDS) break;
  }
  return { attempts, milliseconds: performance.now() - start };
}
