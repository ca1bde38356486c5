import { powerOfTwoAtMost } from '../math/logs.js';

/** One visit to each of a row's instances. */
export interface Pass {
  /** Its streams are those of this phase, and of the next for replicates that only settle a verdict. */
  phase: number;
  /** A pilot sizes the next pass, and is then discarded. */
  pilot: boolean;
  instances: number;
  /** The replicates of an instance whose loss has the range e^logRange. One with a smaller range gets fewer. */
  replicates: number;
  logRange: number;
}

/**
 * A node in a row's tree of work. It is at once a task for a worker, a record in the ledger and a part of a shard.
 *
 * - `facts`, `exact`: of one instance
 * - `tally`: the replicates `from` up to `to` of one instance, in blocks of `step`
 * - `outcome`: one instance, simulated and judged
 * - `summary`: the instances `from` up to `to`, in blocks of `step`
 * - `row`: the finished row
 */
export interface Piece {
  kind: 'facts' | 'exact' | 'tally' | 'outcome' | 'summary' | 'row';
  pass: Pass | undefined;
  instance: number;
  phase: number;
  from: number;
  to: number;
  step: number;
  /** Roughly the nanoseconds of each unit from `from` to `to`; 0 if unknown. */
  unitWork: number;
}

/** Yields the pieces that it needs, is handed their values, and returns its own. It does no work itself. */
// biome-ignore lint/suspicious/noExplicitAny: the type of a value follows from the kind of its piece
export type Plan<T> = Generator<Piece[], T, any[]>;

export const pieceOf = (
  kind: Piece['kind'],
  pass?: Pass,
  instance = 0,
  phase = 0,
  from = 0,
  to = 1,
  step = 1,
  unitWork = 0,
): Piece => ({ kind, pass, instance, phase, from, to, step, unitWork });

export const ROW = pieceOf('row');

export const idOf = ({ kind, instance, phase, from, to }: Piece): string =>
  `${kind}/${instance}/${phase}/${from}/${to}`;

export const workOf = ({ from, to, unitWork }: Piece): number => (to - from) * unitWork;

export const isOneBlock = ({ from, to, step }: Piece): boolean => to - from <= step;

/** Floating-point sums depend on their order, so every range splits in one way: after a power of two of blocks. */
export function halvesOf(piece: Piece): Piece[] {
  const { from, to, step } = piece;
  const middle = from + step * powerOfTwoAtMost(Math.ceil((to - from) / step) - 1);
  return [
    { ...piece, to: middle },
    { ...piece, from: middle },
  ];
}

/** Whether it is a tally that a longer run of the same instance would need too. */
export function isReusable({ kind, from, to, step }: Piece): boolean {
  return kind === 'tally' && to - from === step * powerOfTwoAtMost((to - from) / step);
}
