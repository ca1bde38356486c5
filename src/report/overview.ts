import type { Delivery } from '../coordinator/coordinator.js';
import { describeRow, type Goal } from '../experiment/experiment.js';
import type { NO_EXACT } from '../simulate/cost.js';
import type { Verdict } from '../stats/verdict.js';
import { fieldOf } from './columns.js';

/** Rows with something in common: how many, and the first of them. */
export interface Finding {
  rows: number;
  first: string;
}

/** What a run came to, in counts. The summary, the manifest and the exit code all come from it. */
export class Overview {
  readonly rows = { computed: 0, resumed: 0, reused: 0, missing: 0 };
  readonly verdicts: Partial<Record<Goal, Partial<Record<Verdict, number>>>> = {};
  readonly findings: Partial<Record<'violated' | 'inconclusive' | 'imprecise' | 'capped' | 'disagrees', Finding>> = {};
  readonly withoutExact: Partial<Record<keyof typeof NO_EXACT, number>> = {};
  replicates = 0;
  cappedReplicates = 0;

  count({ row, result, origin }: Delivery): void {
    this.rows[result ? origin : 'missing']++;
    if (!result) return;
    const note = (kind: keyof Overview['findings']): void => {
      this.findings[kind] ??= { rows: 0, first: describeRow(row) };
      this.findings[kind].rows++;
    };
    const verdict = fieldOf(result, 'verdict') as Verdict;
    const noExact = fieldOf(result, 'no_exact') as keyof typeof NO_EXACT | null;
    const verdicts = this.verdicts[row.goal] ?? {};
    this.verdicts[row.goal] = verdicts;
    verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
    if (noExact) this.withoutExact[noExact] = (this.withoutExact[noExact] ?? 0) + 1;
    if (verdict === 'violated' || verdict === 'inconclusive') note(verdict);
    if (fieldOf(result, 'converged') === false && !fieldOf(result, 'capped')) note('imprecise');
    if (fieldOf(result, 'capped')) note('capped');
    if (fieldOf(result, 'disagrees')) note('disagrees');
    this.replicates += fieldOf(result, 'replicates') as number;
    this.cappedReplicates += fieldOf(result, 'capped') as number;
  }
}
