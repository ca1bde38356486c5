import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, InputError } from '../errors.js';
import { greatest } from '../math/logs.js';
import { Ledger, type Start } from './ledger.js';
import { FORMAT, LedgerFile, type Span } from './ledger-file.js';
import { lock } from './lock.js';

export interface Shard {
  index: number;
  count: number;
}

/** What a shard's ledger says of its latest run. */
export interface ShardState extends Shard {
  /** The digest of the job that it ran. */
  job: string;
  started: number;
  done: boolean;
}

const folderIn = (out: string): string => join(out, 'ledger');
const jobPath = (out: string, digest: string): string => join(folderIn(out), `job-${digest}.json`);

async function ledgerPaths(out: string): Promise<string[]> {
  const names = await readdir(folderIn(out)).catch((error) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  });
  return names
    .filter((name) => /^(run|shard-\d+-of-\d+)\.ledger$/.test(name))
    .sort()
    .map((name) => join(folderIn(out), name));
}

/** A fresh run outdates all that its folder held, but for the work of the shards that run beside it. */
function validFrom(lastFresh: Map<LedgerFile, number>): Map<LedgerFile, number> {
  const splitOf = ({ path }: LedgerFile): string | undefined => /-of-(\d+)\.ledger$/.exec(path)?.[1];
  const outdates = (a: LedgerFile, b: LedgerFile): boolean =>
    a === b || (dirname(a.path) === dirname(b.path) && splitOf(a) !== splitOf(b));
  const fresh = [...lastFresh].filter(([, time]) => time > 0);
  const since = (file: LedgerFile): number =>
    greatest(fresh.map(([other, time]) => (outdates(other, file) ? time : 0)));
  return new Map([...lastFresh.keys()].map((file) => [file, since(file)]));
}

export interface OpenOptions {
  shard?: Shard;
  /** The output folders whose ledgers may be reused. With none, the run is a fresh one. */
  reuse: string[];
  signal?: AbortSignal;
  onLockLost(error: Error): void;
}

/** Locks the ledger of the whole run, or of one shard, in the output folder `out`. */
export async function openLedger(out: string, options: OpenOptions): Promise<[Ledger, unlock: () => Promise<void>]> {
  const { shard, reuse } = options;
  await mkdir(folderIn(out), { recursive: true });
  const own = new LedgerFile(
    join(folderIn(out), shard ? `shard-${shard.index}-of-${shard.count}.ledger` : 'run.ledger'),
  );
  const unlock = await lock(own.path, options.onLockLost, options.signal);
  try {
    own.openForAppending();
    const ledger = new Ledger(own);
    ledger.record('run', 'start', JSON.stringify({ time: Date.now(), fresh: reuse.length === 0 } satisfies Start));
    own.flush();
    const lastFresh = new Map<LedgerFile, number>();
    for (const path of new Set((await Promise.all(reuse.map(ledgerPaths))).flat())) {
      options.signal?.throwIfAborted();
      const file = path === own.path ? own : new LedgerFile(path);
      lastFresh.set(file, await ledger.load(file));
    }
    ledger.expire(validFrom(lastFresh));
    return [ledger, unlock];
  } catch (error) {
    await unlock();
    throw error;
  }
}

export function recordShard(ledger: Ledger, state: ShardState): void {
  ledger.checkpoint(true);
  ledger.record('shard', 'state', JSON.stringify(state));
  ledger.checkpoint();
}

/** The state of each shard that has run in a folder. */
export async function shardStates(out: string): Promise<ShardState[]> {
  const states: ShardState[] = [];
  for (const path of await ledgerPaths(out)) {
    const file = new LedgerFile(path);
    let latest: Span | undefined;
    await file.scan((name, span) => {
      if (name === 'shard state') latest = span;
    });
    if (latest) states.push(JSON.parse(file.read(latest)));
    file.close();
  }
  return states;
}

/** Shards leave their whole job beside their ledgers, so that `merge` needs neither the scenario nor its files. */
export const saveJob = (out: string, digest: string, job: object): Promise<void> =>
  writeFileAtomic(jobPath(out, digest), JSON.stringify({ format: FORMAT, ...job }));

export async function loadJob<T>(out: string, digest: string): Promise<T> {
  try {
    return JSON.parse(await readFile(jobPath(out, digest), 'utf8'));
  } catch {
    throw new InputError(
      `${jobPath(out, digest)} is missing or damaged. Copy the whole ledger folder, or rerun a shard.`,
    );
  }
}
