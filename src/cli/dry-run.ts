import { workIn } from '../coordinator/shares.js';
import { instanceCount, mostArms, rowAt, rowCount } from '../experiment/experiment.js';
import type { Job } from '../jobs/job.js';
import { duration, plural } from '../report/summary.js';
import type { Shard } from '../store/ledger-folder.js';
import { EXIT } from './exit.js';
import { printTable } from './print-table.js';
import { say } from './terminal.js';

const COLUMNS = [
  'instance',
  'algorithm',
  'k',
  'instances',
  'T',
  'epsilon',
  'delta',
  'max_replicates',
  'thread_seconds',
];

/** Prints each row with the most work that it may take, or that this shard may spend on it. */
export async function printWork({ experiment }: Job, shard: Shard | undefined, quiet?: boolean): Promise<number> {
  const { sizing } = experiment;
  const replicates = 'replicates' in sizing ? sizing.replicates : (sizing.maxReplicates ?? null);
  const printer = printTable(COLUMNS, rowCount(experiment));
  let [rows, total] = [0, 0];
  for (let index = 0; index < rowCount(experiment); index++) {
    const row = rowAt(experiment, index);
    const seconds = workIn(shard, index, row) / 1e9;
    if (seconds === 0) continue;
    const { source, algorithm, budget, epsilon, delta } = row;
    const point = [budget, epsilon, delta].map((value) => (Number.isNaN(value) ? null : value));
    const size = [mostArms(source), instanceCount(source)];
    await printer.write([source.name, algorithm.label, ...size, ...point, replicates, Number(seconds.toPrecision(2))]);
    [rows, total] = [rows + 1, total + seconds];
  }
  await printer.end();
  const early = 'precision' in sizing ? ' Most rows reach their precision far sooner.' : '';
  say(quiet, [`${plural(rows, 'row')}, and at most about ${duration(total)} of work for one thread.${early}`]);
  return EXIT.done;
}
