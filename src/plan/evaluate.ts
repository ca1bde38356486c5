import type { Simulator } from '../simulate/simulator.js';
import { encode } from './encoding.js';
import { idOf, type Piece, workOf } from './piece.js';
import { isAtomic, planOf } from './row.js';

/** What a worker made of a piece. Values travel as the text that the ledger stores. */
export interface Attempt {
  /** Missing if the piece proved too large for one task. */
  value?: string;
  /** Lines for the per-instance table, and the finished parts of an unfinished piece, by id. */
  records: [id: string, value: string][];
  /** The ids of the pieces begun and not finished. */
  opened: string[];
}

export interface Allowance {
  /** A part with more work than this is left for the coordinator to share out. */
  work: number;
  milliseconds: number;
}

/** Runs a piece's plan on this thread, as far as the allowance goes. The clock decides who does work, never a result. */
export function evaluate(simulator: Simulator, root: Piece, allowance: Allowance): Attempt {
  const attempt: Attempt = { records: [], opened: [] };
  const deadline = performance.now() + allowance.milliseconds;
  const keep = (id: string, value: unknown): void => void attempt.records.push([id, encode(value)]);
  /** The finished parts of the pieces now open, each followed by its value. */
  const finished: unknown[] = [];
  let workSinceClock = 0;

  function mayStart(piece: Piece): boolean {
    const work = workOf(piece);
    workSinceClock += work + 1000;
    if (workSinceClock < 2e5) return true;
    if (work > allowance.work || performance.now() > deadline) return false;
    workSinceClock = 0;
    return true;
  }

  function compute(piece: Piece): unknown {
    const { kind, instance } = piece;
    if (isAtomic(piece)) {
      if (kind === 'tally') return simulator.tally(instance, piece.phase, piece.from, piece.to);
      return kind === 'facts' ? simulator.facts(instance) : simulator.logExact(instance);
    }
    const plan = planOf(simulator.row, piece, keep);
    const height = finished.length;
    let step = plan.next();
    while (!step.done) {
      const batch = [];
      for (const part of step.value) {
        const value = mayStart(part) ? compute(part) : undefined;
        if (value === undefined) {
          attempt.opened.push(idOf(piece));
          return undefined;
        }
        batch.push(value);
        finished.push(part, value);
      }
      step = plan.next(batch);
    }
    while (finished.length > height) finished.pop();
    return step.value;
  }

  const value = compute(root);
  if (value !== undefined) attempt.value = encode(value);
  for (let i = 0; i < finished.length; i += 2) keep(idOf(finished[i] as Piece), finished[i + 1]);
  return attempt;
}
