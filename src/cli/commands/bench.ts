import { availableThreads } from '../../coordinator/threads.js';
import { InputError, RunError } from '../../errors.js';
import { BENCH_FILES, measureScaling, saveScaling, standardLoad, WORKLOAD_NAMES } from '../../jobs/bench.js';
import { OutputFolder } from '../../store/output-folder.js';
import { EXIT, interruption } from '../exit.js';
import { type CommonFlags, listIn, outOf, threadsOf, wholeNumber } from '../flags.js';
import { printTable } from '../print-table.js';
import { loadJob } from '../scenario-file.js';
import { say } from '../terminal.js';

interface Flags extends CommonFlags {
  scenario?: string;
  workload?: string;
  repeats?: string;
  out?: string;
}

const MAIN = ['threads', 'replicates_per_second', 'speedup', 'efficiency', 'spread', 'coordinator_share', 'checksum'];

function doublingUpTo(most: number): number[] {
  return most > 1 ? [...doublingUpTo(1 << (31 - Math.clz32(most - 1))), most] : [1];
}

export default async function bench({ scenario, quiet, ...flags }: Flags): Promise<number> {
  const given =
    flags.threads === undefined ? undefined : listIn(flags.threads).map((threads) => threadsOf({ threads }) as number);
  const counts = [...new Set(given ?? doublingUpTo(availableThreads()))].sort((a, b) => a - b);
  const repeats = wholeNumber('repeats', flags.repeats ?? '3', 1000);
  const names = flags.workload === undefined ? WORKLOAD_NAMES : listIn(flags.workload);
  if (scenario && flags.workload !== undefined)
    throw new InputError('--workload cannot go with a scenario. Remove one of them.');
  if (names.some((name) => !WORKLOAD_NAMES.includes(name))) {
    throw new InputError(
      `--workload is ${JSON.stringify(flags.workload)}; it must be among ${WORKLOAD_NAMES.join(', ')}.`,
    );
  }
  const job = scenario && (await loadJob({ scenario }));
  const load = job ? { on: async () => [job] } : await standardLoad(names);
  const folder = await OutputFolder.claim(outOf('bench', flags.out), BENCH_FILES);
  const onTiming = (threads: number, seconds: number): void =>
    say(quiet, [`${threads} thread${threads > 1 ? 's' : ''}: ${seconds.toFixed(2)} s`]);
  const rows = await measureScaling(load, counts, repeats, { signal: interruption(''), onTiming });

  const printer = printTable(Object.keys(rows[0]), rows.length, MAIN);
  for (const row of rows) await printer.write(Object.values(row));
  await printer.end();
  await saveScaling(rows, folder);
  say(quiet, [...folder.notes, `Wrote ${folder.written.join(', ')} to ${folder.path}.`]);
  if (rows.every(({ checksum }) => checksum === rows[0].checksum && !checksum.includes(' '))) return EXIT.done;
  throw new RunError('The tables differ between runs. Your own algorithm must take all its randomness from `random`.');
}
