import { cpus, hostname } from 'node:os';
import { goalsOf, rowCount } from '../experiment/experiment.js';
import { CsvWriter } from '../report/csv.js';
import type { Overview } from '../report/overview.js';
import type { Line, Tables } from '../report/tables.js';
import { NO_EXACT } from '../simulate/cost.js';
import { FORMAT } from '../store/ledger-file.js';
import { OutputFolder } from '../store/output-folder.js';
import { VERSION } from '../version.js';
import { type Execution, type ExecutionOptions, execute } from './execution.js';
import { figureNames, illustrate } from './figures.js';
import type { Job } from './job.js';
import { fillTables, type Sink, type Table, tablesOf } from './tables.js';

export interface PublishOptions extends ExecutionOptions {
  out: string;
  /** Marks the tables as lacking some rows. */
  partial?: boolean;
  /** Also gets each table's lines. */
  sinkFor?(table: Table): Sink;
}

export interface Published {
  overview: Overview;
  folder: OutputFolder;
  seconds: number;
  notes: string[];
}

/** No figure can show more, and drawing needs the rows in memory. */
const MOST_ROWS_DRAWN = 20_000;

const EVERY_NAME = [
  ...['regret', 'pac'].flatMap((goal) => [`${goal}.csv`, `${goal}-instances.csv`]),
  ...figureNames(['regret', 'pac']),
  'report.html',
];

/** Claims the folder for every file that the job may write. */
export function claimFor({ experiment, figures }: Job, out: string): Promise<OutputFolder> {
  const drawn = figures ? [...figureNames(goalsOf(experiment)), 'report.html'] : [];
  return OutputFolder.claim(out, [...tablesOf(experiment).map(({ name }) => `${name}.csv`), 'manifest.json', ...drawn]);
}

async function writeTables(execution: Execution, folder: OutputFolder, tables: Table[], extra: Sink[]): Promise<void> {
  const writers = tables.map(({ layout }) => new CsvWriter(layout.columns));
  const files = Promise.allSettled(tables.map(({ name }, t) => folder.write(`${name}.csv`, writers[t].stream)));
  const sinks = writers.map(
    (writer, t): Sink =>
      (cells) => {
        extra[t](cells);
        return writer.write(cells);
      },
  );
  try {
    await fillTables(execution, tables, sinks);
  } catch (error) {
    for (const { stream } of writers) stream.destroy();
    await files;
    throw error;
  }
  for (const { stream } of writers) stream.end();
  for (const file of await files) if (file.status === 'rejected') throw file.reason;
}

function manifestOf(job: Job, overview: Overview, options: PublishOptions, started: Date, seconds: number): object {
  const { rows, verdicts, withoutExact, replicates, cappedReplicates } = overview;
  const reasons = Object.entries(withoutExact) as [keyof typeof NO_EXACT, number][];
  return {
    format: FORMAT,
    title: job.title,
    seed: job.experiment.seed,
    versions: { bestarm: VERSION, engine: job.engine, node: process.versions.node },
    partial: options.partial ?? false,
    rows,
    verdicts,
    replicates,
    capped_replicates: cappedReplicates,
    without_exact: reasons.map(([reason, count]) => ({ rows: count, reason: NO_EXACT[reason] })),
    timings: { started: started.toISOString(), seconds },
    host: { name: hostname(), cpu: cpus()[0]?.model, platform: `${process.platform}-${process.arch}` },
    threads: options.pool?.threads ?? 0,
    inputs: job.inputs,
    scenario: job.scenario,
  };
}

/** Runs a job into its output folder: the tables, then the manifest, then the figures. */
export async function publish(job: Job, options: PublishOptions): Promise<Published> {
  const started = new Date();
  const folder = await claimFor(job, options.out);
  const tables = tablesOf(job.experiment, options.partial);
  const tooMany = rowCount(job.experiment) > MOST_ROWS_DRAWN;
  const drawn: Tables = {};
  const extra = tables.map((table): Sink => {
    const [sink, lines] = [options.sinkFor?.(table), [] as Line[]];
    const isDrawn = job.figures && !tooMany && !table.perInstance;
    if (isDrawn) drawn[table.goal] = lines;
    return (cells) => {
      sink?.(cells);
      if (isDrawn)
        lines.push(Object.fromEntries(table.layout.columns.map((column, i) => [column, String(cells[i] ?? '')])));
    };
  });
  return execute(job, options, async (execution) => {
    const { overview, signal } = execution;
    await writeTables(execution, folder, tables, extra);
    const seconds = (Date.now() - started.getTime()) / 1000;
    const manifest = manifestOf(job, overview, options, started, seconds);
    await folder.write('manifest.json', [`${JSON.stringify(manifest, null, 2)}\n`]);
    await folder.removeStale(EVERY_NAME);
    for (const { name, content } of job.figures && !tooMany ? await illustrate(job, drawn) : []) {
      signal.throwIfAborted();
      await folder.write(name, [content]);
    }
    const notes = [...folder.notes];
    if (job.figures && tooMany) notes.push('No figures or report: they are drawn for up to 20,000 rows.');
    return { overview, folder, seconds, notes };
  });
}
