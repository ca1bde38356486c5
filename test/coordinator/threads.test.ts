import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { quotaOfCores } from '../../src/coordinator/threads.js';
import { scratch } from '../support.js';

const VERSION_2 = '30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n';
const version1 = (top) => `31 20 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset
32 20 0:28 ${top} /cg/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n`;
const GROUPS_1 = '5:cpuset:/other\n4:cpuacct,cpu:/a/b\n0::/\n';
const quota1 = (path, quota) => ({
  [`cg/cpu,cpuacct/${path}/cpu.cfs_quota_us`]: `${quota}\n`,
  [`cg/cpu,cpuacct/${path}/cpu.cfs_period_us`]: '100000\n',
});

test.each([
  [
    'a parent, in version 2',
    3,
    VERSION_2,
    '0::/a/b/c\n',
    { 'cg/a/b/c/cpu.max': 'max 100000\n', 'cg/a/b/cpu.max': '125000 50000\n', 'cg/a/cpu.max': '800000 100000\n' },
  ],
  ["a container's root", 1, VERSION_2, '0::/\n', { 'cg/cpu.max': '50000 100000\n' }],
  [
    'a parent, in version 1',
    2,
    version1('/'),
    GROUPS_1,
    { ...quota1('a/b', 400_000), ...quota1('a', 200_000), ...quota1('.', -1) },
  ],
  ['a group in a mounted subtree', 4, version1('/a'), GROUPS_1, { ...quota1('b', 400_000), ...quota1('.', 600_000) }],
  ['nothing', Infinity, version1('/'), GROUPS_1, { ...quota1('a/b', -1), ...quota1('other', 100_000) }],
  ['a system without groups', Infinity, '', '', {}],
])('the quota set by %s is %d', (_, cores, mounts, groups, files) => {
  const root = scratch();
  for (const [name, text] of Object.entries({ ...files, 'proc/self/mountinfo': mounts, 'proc/self/cgroup': groups })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(quotaOfCores(root)).toBe(cores);
});
