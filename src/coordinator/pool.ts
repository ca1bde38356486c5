import { setTimeout as sleep } from 'node:timers/promises';
import { Piscina } from 'piscina';
import { InputError, messageOf, RunError } from '../errors.js';
import type { Findings, Inspection, Reply, Task } from '../plan/task.js';
import { availableThreads } from './threads.js';

/** The built worker, also when this file runs from its source. */
const WORKER = new URL(
  import.meta.url.endsWith('.ts') ? '../../dist/workers/worker.js' : '../../workers/worker.js',
  import.meta.url,
).href;

const MOST_THREADS = 1024;

/** A small job is over before a second thread could load, so the first has this long to itself. */
const ALONE_MILLISECONDS = 120;

const isBefore = (a: number[], b: number[]): boolean => (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0;

/** Worker threads, with a short queue: a task is only made once there is a slot for it. */
export class Pool {
  private readonly piscina: Piscina;
  private readonly waiting: { rank: number[]; start: () => void }[] = [];
  private slots = 1;
  private free = 1;
  private widening: NodeJS.Timeout | undefined;
  private readonly failListeners = new Set<(error: Error) => void>();

  constructor(
    readonly threads = availableThreads(),
    private readonly filename = WORKER,
  ) {
    if (!Number.isInteger(threads) || threads < 1 || threads > MOST_THREADS) {
      throw new InputError(`threads is ${threads}; it must be a whole number from 1 to ${MOST_THREADS}.`);
    }
    // Threads start as they are needed.
    const options = { minThreads: 1, maxThreads: threads, idleTimeout: Infinity, stricterFIFO: true };
    this.piscina = new Piscina({ ...options, filename, atomics: 'disabled', execArgv: [] });
    this.piscina.on('error', (error) => {
      for (const fail of this.failListeners) fail(error);
    });
  }

  /** Waits for a slot, which `run` then gives back. The lowest rank goes first, so rows finish roughly in order. */
  async slot(rank: number[]): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((start) => this.waiting.push({ rank, start }));
  }

  giveBack(): void {
    const { waiting } = this;
    const first = waiting.reduce((best, { rank }, i) => (isBefore(rank, waiting[best].rank) ? i : best), 0);
    if (waiting.length > 0) waiting.splice(first, 1)[0].start();
    else this.free++;
  }

  private widen(): void {
    for (; this.slots < 2 * this.threads; this.slots++) this.giveBack();
  }

  private call<T>(name: string, request: unknown, signal?: AbortSignal): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const fail = (error: unknown): void =>
        reject(signal?.reason ?? new RunError(`A worker thread stopped: ${messageOf(error)}`));
      this.failListeners.add(fail);
      // Without `filename` here, tasks would wait for ever on a worker that failed to load.
      const reply = this.piscina.run(request, { filename: this.filename, name, signal });
      reply.then(resolve, fail).finally(() => this.failListeners.delete(fail));
    });
  }

  run(task: Task): Promise<Reply> {
    this.widening ??= setTimeout(() => this.widen(), ALONE_MILLISECONDS);
    return this.call<Reply>('default', task).finally(() => this.giveBack());
  }

  inspect(request: Inspection, signal?: AbortSignal): Promise<Findings> {
    return this.call('inspect', request, signal);
  }

  /** Waits for the tasks of an aborted run to drain. */
  async idle(): Promise<void> {
    while (this.free < this.slots) await sleep(10);
  }

  close(): Promise<void> {
    clearTimeout(this.widening);
    return this.piscina.destroy();
  }
}
