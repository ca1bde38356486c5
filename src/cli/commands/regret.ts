import type { Pool } from '../../coordinator/pool.js';
import { listIn } from '../flags.js';
import { type OneInstanceFlags, printOneInstance } from '../one-instance.js';

const MAIN = ['T', 'simple_regret', 'ci_low', 'ci_high', 'exact', 'bound', 'verdict'];

export default function regret(flags: OneInstanceFlags & { budgets: string }, pool: Pool): Promise<number> {
  return printOneInstance(flags, pool, 'regret', { budgets: listIn(flags.budgets) }, MAIN);
}
