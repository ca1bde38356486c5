import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, posix } from 'node:path';

function textOf(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8');
  } catch {
    return '';
  }
}

const withAncestors = (group: string): string[] =>
  group === '/' ? [group] : [group, ...withAncestors(posix.dirname(group))];

/** The cores that a control group allows, in version 2's file or version 1's two. Without a quota it is NaN or negative. */
function quotaIn(folder: string): number {
  const files = ['cpu.max', 'cpu.cfs_quota_us', 'cpu.cfs_period_us'].map((name) => textOf(folder, name));
  const [quota, period] = files.join(' ').trim().split(/\s+/).map(Number);
  return quota / period;
}

/** The folders of this process's control groups for CPU time, and of all above them. See cgroups(7) and proc(5). */
function controlGroups(root: string): string[] {
  const groups = textOf(root, 'proc/self/cgroup');
  const mounts = textOf(root, 'proc/self/mountinfo').matchAll(
    /^\S+ \S+ \S+ (\S+) (\S+) .* - (?:(cgroup2) |cgroup \S+ \S*\bcpu\b)/gm,
  );
  return [...mounts].flatMap(([, top, mountPoint, isVersion2]) => {
    const group = (isVersion2 ? /^0::(\/.*)/m : /^\d+:[^:]*\bcpu\b[^:]*:(\/.*)/m).exec(groups)?.[1] ?? top;
    // A container may mount only its own part of the tree.
    const inside = posix.join('/', posix.relative(top, group));
    return withAncestors(inside).map((path) => join(root, mountPoint, path));
  });
}

/** The least quota on this process, in whole cores. `root` is the file system's. */
export function quotaOfCores(root = '/'): number {
  const quotas = controlGroups(root).map(quotaIn);
  return Math.ceil(Math.min(...quotas.filter((quota) => quota > 0)));
}

/** The cores that this process may use. Node follows the affinity mask, but can miss a quota. */
export function availableThreads(): number {
  const limits = [availableParallelism(), quotaOfCores(), Number(process.env.SLURM_CPUS_PER_TASK)];
  return Math.min(...limits.filter((limit) => limit >= 1));
}
