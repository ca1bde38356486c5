import type { ExecutionOptions } from '../library/execution.js';
import type { Published } from '../library/publish.js';
import { checkAgreement } from '../library/run.js';
import type { Overview } from '../report/overview.js';
import { caveats, duration, plural, reuse, verdictCounts } from '../report/summary.js';
import { Pool } from '../run/pool.js';
import { EXIT, interruption } from './exit.js';
import { type CommonFlags, threadsOf } from './flags.js';
import { showProgress } from './progress-bar.js';

/** Gives `use` a pool, a progress display and Ctrl-C. The first thread starts while the scenario is still being read. */
export async function withWorkers<T>(
  flags: CommonFlags,
  advice: string,
  use: (options: ExecutionOptions & { pool: Pool }) => Promise<T>,
): Promise<T> {
  const pool = new Pool(threadsOf(flags));
  const display = showProgress(flags.quiet);
  try {
    return await use({ pool, signal: interruption(advice), onProgress: display.update });
  } finally {
    display.stop();
    await pool.close();
  }
}

export function exitCodeOf(overview: Overview, check: boolean | undefined): number {
  checkAgreement(overview);
  const { violated, inconclusive } = overview.findings;
  if (check && violated) return EXIT.violated;
  return check && inconclusive ? EXIT.inconclusive : EXIT.done;
}

export function summaryOf({ overview, folder, seconds, notes }: Published): string[] {
  const report = folder.written.includes('report.html') ? '; open report.html there' : '';
  return [
    ...verdictCounts(overview),
    ...caveats(overview),
    ...reuse(overview),
    ...notes,
    `${plural(overview.replicates, 'replicate')}, ${duration(seconds)}. Wrote ${plural(folder.written.length, 'file')} to ${folder.path}${report}.`,
  ];
}
