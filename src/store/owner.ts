import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../errors.js';

// A process signs its locks and drafts with PID_START_PLACE_HOST, so that others can tell whether it still runs.
const SIGNATURE = /^(\d+)_([\da-f]*)_([\da-f]+)_(.*)$/;

const digest = (text: string): string => text && createHash('sha256').update(text).digest('hex').slice(0, 8);

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** A process's state and start time: fields 3 and 22 of proc(5)'s stat, or else what ps says. */
function statusOf(pid: string): { isZombie: boolean; start: string } {
  const status = orEmpty(() => {
    if (process.platform !== 'linux') {
      const env = { PATH: process.env.PATH, TZ: 'UTC' };
      return execFileSync('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', pid], { encoding: 'utf8', stdio: 'pipe', env });
    }
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return `${fields[0]} ${fields[19]}`;
  });
  const [state, ...start] = status.trim().split(/\s+/);
  return { isZombie: state.startsWith('Z'), start: digest(start.join(' ')) };
}

/** Where a process id means one process. Containers, and machines too, may share a host name. */
const PLACE = digest(
  hostname() +
    orEmpty(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/pid')),
);

const HOST = encodeURIComponent(hostname()).slice(0, 64);

export const SELF = [process.pid, statusOf(String(process.pid)).start, PLACE, HOST].join('_');

export const isOwner = (name: string): boolean => SIGNATURE.test(name);

export const describeOwner = (owner: string): string => owner.replace(SIGNATURE, 'process $1 on $4');

/** A suspended process is running. One that merely has the owner's id started at another time. */
export function fateOf(owner = ''): 'running' | 'ended' | 'unknown' {
  if (owner === SELF) return 'running';
  const [, pid, start, place] = SIGNATURE.exec(owner) ?? [];
  if (place !== PLACE) return 'unknown';
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return 'ended';
  }
  const now = statusOf(pid);
  if (!start || !now.start) return 'unknown';
  return now.start === start && !now.isZombie ? 'running' : 'ended';
}
