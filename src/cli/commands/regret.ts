import type { Pool } from '../../coordinator/pool.js';
import { listIn } from '../flags.js';
import { printOneEntry, type TableFlags } from '../one-instance.js';
import { exitCodeOf } from '../running.js';

export default async function regret(flags: TableFlags & { means: string }, pool: Pool): Promise<number> {
  return exitCodeOf(await printOneEntry(flags, pool, 'regret', { means: listIn(flags.means) }), flags.check);
}
