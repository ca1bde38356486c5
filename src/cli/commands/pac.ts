import type { Pool } from '../../coordinator/pool.js';
import { listIn } from '../flags.js';
import { printOneEntry, type TableFlags } from '../one-instance.js';
import { exitCodeOf } from '../running.js';

export default async function pac(flags: TableFlags & { means: string }, pool: Pool): Promise<number> {
  return exitCodeOf(await printOneEntry(flags, pool, 'pac', { means: listIn(flags.means) }), flags.check);
}
