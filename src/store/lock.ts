import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf, InputError, RunError } from '../errors.js';

/** Longer than the main thread ever blocks, as it does while it draws a figure. */
const STALE_MILLISECONDS = 20_000;

function hasEnded(owner: string): boolean {
  const [host, pid] = owner.split(' ');
  try {
    if (host === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/**
 * Locks a ledger file. The lock of a process that has ended on this host is taken at once. Any other is watched:
 * a live run touches it every second, and is not disturbed; one that is not touched goes stale.
 */
export async function lock(
  path: string,
  onLost: (error: Error) => void,
  signal?: AbortSignal,
): Promise<() => Promise<void>> {
  const [lockPath, ownerPath] = [`${path}.lock`, `${path}.owner`];
  const onCompromised = (): void => onLost(new RunError(`Lost the lock on ${path}. Run the same command to go on.`));
  let firstSeen: string | undefined;
  for (;;) {
    try {
      const unlock = await lockfile.lock(path, {
        realpath: false,
        stale: STALE_MILLISECONDS,
        update: 1000,
        onCompromised,
      });
      await writeFile(ownerPath, `${hostname()} ${process.pid}`);
      return async () => {
        await rm(ownerPath, { force: true });
        await unlock().catch(() => {});
      };
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
    }
    const owner = await readFile(ownerPath, 'utf8').catch(() => '');
    const touched = await stat(lockPath).then(
      ({ mtimeMs }) => String(mtimeMs),
      () => undefined,
    );
    firstSeen ??= touched;
    if (hasEnded(owner)) {
      await rm(ownerPath, { force: true });
      await rm(lockPath, { recursive: true, force: true });
    } else if (touched && touched !== firstSeen) {
      const [host, pid] = owner.split(' ');
      throw new InputError(
        `Another run${pid ? ` (process ${pid} on ${host})` : ''} holds the lock on ${path}. Wait for it, or choose another folder with --out.`,
      );
    } else await sleep(100, undefined, { signal });
  }
}
