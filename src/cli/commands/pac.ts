import type { Pool } from '../../coordinator/pool.js';
import { listIn } from '../flags.js';
import { type OneInstanceFlags, printOneInstance } from '../one-instance.js';

interface Flags extends OneInstanceFlags {
  epsilon: string;
  delta: string;
  'max-pulls'?: string;
}

const MAIN = ['epsilon', 'delta', 'failure_rate', 'ci_low', 'ci_high', 'exact', 'pulls', 'verdict'];

export default function pac(flags: Flags, pool: Pool): Promise<number> {
  const points = { epsilon: listIn(flags.epsilon), delta: listIn(flags.delta), max_pulls: flags['max-pulls'] };
  return printOneInstance(flags, pool, 'pac', points, MAIN);
}
