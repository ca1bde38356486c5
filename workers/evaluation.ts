import { ridersOn } from '../src/plan/curve.js';
import { type Ask, isAtomic, type Piece, sizeOf } from '../src/plan/piece.js';
import { idOf } from '../src/plan/place.js';
import { planOf, planOutcomes } from '../src/plan/plan.js';
import { BATCH } from '../src/random/generator.js';
import type { Simulator } from './simulator.js';

/** Thrown through the plans when time is up. */
export const LATE = Symbol('late');

/** Work is done in one go, with no look at the clock, for about this long. */
const LEAP_MILLISECONDS = 2;

/** The milliseconds that a row's last leap of each kind took for each unit of its work. */
const paces = new WeakMap<Simulator, Partial<Record<Piece['kind'], number>>>();

/** Does a range at once if that should be quick. Its value is the same however it is cut. The first leap is the least. */
function leap(
  simulator: Simulator,
  piece: Piece & { from: number; to: number },
  unitWork: number,
  play: () => unknown[],
): unknown[] | undefined {
  const pace = paces.get(simulator) ?? {};
  const [last, work] = [pace[piece.kind], sizeOf(piece) * unitWork];
  const isLeast = piece.kind === 'tally' ? sizeOf(piece) === 2 && work < 1e7 : sizeOf(piece) === 1;
  if (!isLeast && !(work * (last ?? Infinity) <= LEAP_MILLISECONDS)) return undefined;
  const start = performance.now();
  const values = play();
  // One quick leap may have been luck, so they grow only by steps.
  pace[piece.kind] = Math.max((performance.now() - start) / work, (last ?? 0) / 4);
  paces.set(simulator, pace);
  return values;
}

export interface Finished {
  simulator: Simulator;
  piece: Piece;
  value: unknown;
}

/** Runs plans on this thread until its time is up. The clock decides who does the work, and never a result. */
export class Evaluation {
  /** If time ran out: the finished parts of the pieces that were begun. */
  readonly finished: Finished[] = [];
  private readonly deadline: number;
  private hasProgressed = false;

  constructor(private readonly milliseconds: number) {
    this.deadline = performance.now() + milliseconds;
  }

  /** A piece's value for each row of a curve. */
  solve(piece: Piece, simulators: Simulator[]): unknown[] {
    const [first] = simulators;
    const { experiment, algorithm } = first.row;
    if (piece.kind === 'tally') {
      const play = (): unknown[] =>
        first.tallies(
          piece,
          simulators.map(({ row }) => row),
        );
      if (isAtomic(piece)) return play();
      const mayLeap = (!algorithm.equal || Array.isArray(piece.sampling)) && sizeOf(piece) <= BATCH;
      return (mayLeap && leap(first, piece, first.facts(piece.subject).work, play)) || this.follow(piece, simulators);
    }
    if (isAtomic(piece)) return [first.compute(piece)];
    if (
      piece.kind !== 'outcomes' ||
      simulators.length > 1 ||
      !('replicates' in experiment.sizing) ||
      experiment.method === 'learned'
    ) {
      return this.follow(piece, simulators);
    }
    const get = (part?: Piece): unknown =>
      part && (isAtomic(part) ? first.compute(part) : this.solve(part, simulators)[0]);
    const ask = (...parts: (Piece | undefined)[]): unknown[] => {
      for (let i = 0; i < parts.length; i++) (parts as unknown[])[i] = get(parts[i]);
      return parts;
    };
    return leap(first, piece, 1, () => [planOutcomes(first.row, ask as Ask, piece)]) ?? this.follow(piece, simulators);
  }

  /** The next part may well take as long as all before it. Learning is left for other threads to share. */
  private isLate(part: Piece, begun: number): boolean {
    if ('effort' in part && part.effort / 1e6 > this.milliseconds) return true;
    return this.hasProgressed && 2 * performance.now() - begun > this.deadline;
  }

  private follow(piece: Piece, simulators: Simulator[]): unknown[] {
    const begun = performance.now();
    const done: Finished[] = [];
    const ridden = new Map<string, unknown>();

    const get = (part: Piece, from: number): unknown => {
      const id = simulators.length > 1 && idOf(part);
      if (id && ridden.has(`${simulators[from].row.index} ${id}`))
        return ridden.get(`${simulators[from].row.index} ${id}`);
      if (this.isLate(part, begun)) throw LATE;
      const riders = ridersOn(part, from ? simulators.slice(from) : simulators);
      const values = this.solve(part, riders);
      for (const [i, simulator] of riders.entries()) {
        done.push({ simulator, piece: part, value: values[i] });
        if (id && i > 0) ridden.set(`${simulator.row.index} ${id}`, values[i]);
      }
      this.hasProgressed ||= part.kind !== 'facts';
      return values[0];
    };

    try {
      return simulators.map((simulator, i) => {
        const value = planOf(simulator.row, ((...parts) => parts.map((part) => part && get(part, i))) as Ask, piece);
        done.push({ simulator, piece, value });
        return value;
      });
    } catch (error) {
      if (error === LATE) for (const part of done) this.finished.push(part);
      throw error;
    }
  }
}
