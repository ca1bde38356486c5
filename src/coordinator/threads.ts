import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

function numbersIn(path: string): number[] {
  try {
    return readFileSync(`/sys/fs/cgroup/${path}`, 'utf8').split(' ').map(Number);
  } catch {
    return [];
  }
}

/** The cores that this process may use. Node follows the affinity mask, but can miss a container's quota. */
export function availableThreads(): number {
  const [quota, period] = ['cpu.max', 'cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us'].flatMap(numbersIn);
  const limits = [availableParallelism(), Math.ceil(quota / period), Number(process.env.SLURM_CPUS_PER_TASK)];
  return Math.min(...limits.filter((limit) => limit >= 1));
}
