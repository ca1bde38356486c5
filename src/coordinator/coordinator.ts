import { setImmediate as breathe } from 'node:timers/promises';
import { RunError } from '../errors.js';
import { type Experiment, instanceCount, type Row, rowAt, rowCount } from '../experiment/experiment.js';
import { clamp } from '../math/logs.js';
import type { Attempt } from '../plan/evaluate.js';
import { type Piece, ROW } from '../plan/piece.js';
import type { Result } from '../plan/result.js';
import { type FinishedRow, linesId } from '../plan/row.js';
import type { Ledger } from '../store/ledger.js';
import type { Shard } from '../store/ledger-folder.js';
import type { Pool } from './pool.js';
import { Meter, type Progress } from './progress.js';
import { type Context, RowRun } from './row-run.js';

export interface Delivery {
  row: Row;
  /** Missing if the row needs work that belongs to other shards. */
  result: Result | undefined;
  origin: 'computed' | 'resumed' | 'reused';
  /** The results of its instances, in order, for a per-instance table. */
  lines(): Iterable<Result>;
}

export interface CoordinatorOptions {
  ledger: Ledger;
  engine: number;
  /** Without a pool, rows are put together from the ledger alone. */
  pool?: Pool;
  shard?: Shard;
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** How far the work may run ahead of the first unfinished row. */
const ROWS_AHEAD = 20_000;
const BATCH_MILLISECONDS = 15;

let jobs = 0;

function sharedCopy(text: string): SharedArrayBuffer {
  const shared = new SharedArrayBuffer(Buffer.byteLength(text));
  Buffer.from(shared).write(text);
  return shared;
}

/** Spreads an experiment's rows over the pool, and delivers them in order. Light rows go whole, many to a task. */
export class Coordinator {
  private readonly context: Context;
  private readonly total: number;
  private readonly finished = new Map<number, { run: RowRun; value: string | undefined; reused: boolean }>();
  private delivered = 0;
  private batchSize = 1;
  private failure: unknown;
  private wake = { deliverer: () => {}, dispatcher: () => {} };

  constructor(
    private readonly experiment: Experiment,
    private readonly options: CoordinatorOptions,
  ) {
    const { ledger, engine, shard, pool } = options;
    const meter = new Meter(experiment, shard);
    this.total = rowCount(experiment);
    this.context = { ledger, engine, shard, meter, workers: pool && this.workersOf(pool, meter) };
  }

  private workersOf(pool: Pool, meter: Meter): Context['workers'] {
    const [job, experiment] = [jobs++, sharedCopy(JSON.stringify(this.experiment))];
    const isFixed = 'replicates' in this.experiment.sizing;
    return {
      // Long tasks keep this thread idle; short ones keep the workers level at the end.
      taskWork: isFixed ? clamp(meter.totalWork / (48 * pool.threads), 1e7, 6e8) : 3e7,
      slot: async (rank) => {
        await pool.slot(rank);
        if (!this.failure) return;
        pool.giveBack();
        throw this.failure;
      },
      attempt: async (rows: number[], piece: Piece): Promise<Attempt[]> => {
        const reply = await pool.run({ experiment, job, rows, piece }).catch((error) => ({ failure: error.message }));
        if ('failure' in reply) this.fail(new RunError(reply.failure));
        if (this.failure || 'failure' in reply) throw this.failure;
        const perRow = reply.milliseconds / reply.attempts.length;
        if (piece === ROW) {
          this.batchSize = clamp(Math.floor(BATCH_MILLISECONDS / perRow), 1, Math.min(2 * this.batchSize, 512));
        }
        return reply.attempts;
      },
    };
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.wake.deliverer();
  }

  private finish(run: RowRun, value: string | undefined, reused = false): void {
    this.finished.set(run.index, { run, value, reused });
    this.context.meter.countRow(run.index, run.row, reused);
    if (run.index === this.delivered) this.wake.deliverer();
  }

  private follow(run: RowRun, value: Promise<string | undefined>): void {
    value.then((text) => this.finish(run, text)).catch((error) => this.fail(error));
  }

  /** Returns once the rows are under way. Those that a worker had no time for go out again. */
  private async sendWhole(runs: RowRun[]): Promise<void> {
    const workers = this.context.workers as NonNullable<Context['workers']>;
    while (runs.length > 0) {
      await workers.slot(runs[0].index);
      const batch = runs.splice(0, this.batchSize);
      const attempts = workers.attempt(
        batch.map(({ index }) => index),
        ROW,
      );
      attempts
        .then((done) => {
          for (const [i, attempt] of done.entries()) this.follow(batch[i], batch[i].absorb(ROW, attempt));
          return this.sendWhole(batch.slice(done.length));
        })
        .catch((error) => this.fail(error));
    }
  }

  private async dispatch(): Promise<void> {
    const light: RowRun[] = [];
    for (let index = 0; index < this.total && !this.failure; index++) {
      if (index % 1024 === 1023) await this.sendWhole(light).then(() => breathe());
      while (index % 1024 === 1023 && index > this.delivered + ROWS_AHEAD) {
        await new Promise<void>((resolve) => Object.assign(this.wake, { dispatcher: resolve }));
      }
      const run = new RowRun(this.context, index, rowAt(this.experiment, index));
      const stored = run.stored(ROW);
      const share = run.share(ROW);
      if (stored !== undefined || share === 'none') this.finish(run, stored, stored !== undefined);
      else if (this.context.workers && share === 'all' && !run.hasBegun) light.push(run);
      else this.follow(run, (await run.expand(ROW)).value);
      if (light.length >= this.batchSize) await this.sendWhole(light);
    }
    await this.sendWhole(light);
  }

  private *linesOf({ row, keys }: RowRun, { result, phase }: FinishedRow): Iterable<Result> {
    if (phase === undefined) return yield result;
    for (let from = 0; from < instanceCount(row.source); ) {
      const stored = this.context.ledger.get(keys.whole, linesId(phase, from));
      if (!stored) throw new RunError('The ledger has lost lines of the per-instance table. Run again with --fresh.');
      const lines: Result[] = JSON.parse(stored);
      from += lines.length;
      yield* lines;
    }
  }

  async *rows(): AsyncGenerator<Delivery> {
    const { signal, ledger, onProgress } = this.options;
    const abort = (): void => this.fail(signal.reason);
    const tick = (): void => {
      try {
        ledger.checkpoint();
        onProgress?.(this.context.meter.progress);
      } catch (error) {
        this.fail(error);
      }
    };
    signal.throwIfAborted();
    signal.addEventListener('abort', abort);
    const timer = setInterval(tick, 250);
    this.dispatch().catch((error) => this.fail(error));
    try {
      for (; this.delivered < this.total; this.delivered++) {
        while (!this.failure && !this.finished.has(this.delivered)) {
          await new Promise<void>((resolve) => Object.assign(this.wake, { deliverer: resolve }));
        }
        const next = this.finished.get(this.delivered);
        if (this.failure || !next) throw this.failure;
        this.finished.delete(this.delivered);
        this.wake.dispatcher();
        const { run, value, reused } = next;
        const finished: FinishedRow | undefined = value === undefined ? undefined : JSON.parse(value);
        const origin = reused ? 'reused' : run.resumed ? 'resumed' : 'computed';
        yield {
          row: run.row,
          result: finished?.result,
          origin,
          lines: () => (finished ? this.linesOf(run, finished) : []),
        };
      }
      ledger.checkpoint(true);
      onProgress?.(this.context.meter.progress);
    } finally {
      this.fail(new RunError('The run has ended.'));
      clearInterval(timer);
      signal.removeEventListener('abort', abort);
    }
  }
}
