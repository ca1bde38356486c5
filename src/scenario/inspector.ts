import type { Pool } from '../coordinator/pool.js';
import type { Findings, Inspection } from '../plan/task.js';

export interface InspectorOptions {
  signal?: AbortSignal;
  /** False leaves users' algorithms unplayed, so that one which fails can be replayed. */
  audit?: boolean;
}

/** Looks at users' modules on a thread of their own, where none can be stale, end the process or keep it alive. */
export class Inspector {
  private pool: Pool | undefined;

  constructor(private readonly options: InspectorOptions) {}

  async inspect(request: Inspection): Promise<Findings> {
    if ('experiment' in request && this.options.audit === false) return {};
    this.pool ??= new (await import('../coordinator/pool.js')).Pool(1);
    return this.pool.inspect(request, this.options.signal);
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }
}
