import { instanceCount } from '../experiment/experiment.js';
import type { Simulator } from '../simulate/simulator.js';
import { evidenceNeeded } from '../stats/verdict.js';
import { encode } from './encoding.js';
import { shortcut } from './outcome.js';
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
  const { experiment, source } = simulator.row;
  const few = 'replicates' in experiment.sizing && experiment.sizing.replicates <= 16 && experiment.sizing.replicates;
  const needed = evidenceNeeded(instanceCount(source));
  const deadline = performance.now() + allowance.milliseconds;
  const keep = (id: string, value: unknown): void => void attempt.records.push([id, encode(id, value)]);
  /** The finished parts of the pieces now open, each followed by its value. */
  const finished: unknown[] = [];
  let held = 0;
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
    const outcome = kind === 'outcome' && few && shortcut(simulator, instance, few, needed);
    if (outcome) return outcome;
    const plan = planOf(simulator.row, piece, keep);
    const height = held;
    let step = plan.next();
    while (!step.done) {
      const parts = step.value;
      const values = new Array(parts.length);
      for (let i = 0; i < parts.length; i++) {
        values[i] = mayStart(parts[i]) ? compute(parts[i]) : undefined;
        if (values[i] === undefined) return void attempt.opened.push(idOf(piece));
        finished[held++] = parts[i];
        finished[held++] = values[i];
      }
      step = plan.next(values);
    }
    held = height;
    return step.value;
  }

  const value = compute(root);
  if (value !== undefined) attempt.value = encode(idOf(root), value);
  for (let i = 0; i < held; i += 2) keep(idOf(finished[i] as Piece), finished[i + 1]);
  return attempt;
}
