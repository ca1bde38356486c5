import { clamp } from '../src/math/logs.js';
import { ridersOn } from '../src/plan/curve.js';
import { type Ask, type Piece, sizeOf } from '../src/plan/piece.js';
import { idOf } from '../src/plan/place.js';
import { planOf, planOutcomes } from '../src/plan/plan.js';
import { BATCH } from '../src/random/generator.js';
import type { Simulator } from './simulator.js';

/** Thrown through the plans when time is up. */
export const LATE = Symbol('late');

/** Work is done in one go, with no look at the clock, for about this long. */
const LEAP_MILLISECONDS = 2;

/** The milliseconds that the last leap took for each unit of its kind. A row's first leap is the shortest there is. */
const paces = new WeakMap<Simulator, Record<'tally' | 'outcomes', number>>();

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
    switch (piece.kind) {
      case 'facts':
        return [first.facts(piece.subject)];
      case 'exact':
        return [first.exact(piece.subject)];
      case 'learn':
        return [first.learn(piece)];
      case 'trial':
        return [first.trial(piece)];
      case 'tally': {
        const play = (): unknown[] =>
          first.tallies(
            piece,
            simulators.map(({ row }) => row),
          );
        if (sizeOf(piece) <= piece.block) return play();
        const units = sizeOf(piece) * first.facts(piece.subject).work;
        const mayLeap = (!first.row.algorithm.equal || Array.isArray(piece.sampling)) && sizeOf(piece) <= BATCH;
        return (
          (mayLeap && this.leap(first, 'tally', units, sizeOf(piece) === 2, play)) || this.follow(piece, simulators)
        );
      }
      case 'outcomes': {
        const ask = (...parts: (Piece | undefined)[]): unknown[] =>
          parts.map((part) => part && this.solve(part, simulators)[0]);
        const play = (): unknown[] => [planOutcomes(first.row, ask as Ask, piece)];
        const mayLeap =
          simulators.length === 1 &&
          'replicates' in first.row.experiment.sizing &&
          first.row.experiment.method !== 'learned';
        return (
          (mayLeap && this.leap(first, 'outcomes', sizeOf(piece), sizeOf(piece) === 1, play)) ||
          this.follow(piece, simulators)
        );
      }
      default:
        return this.follow(piece, simulators);
    }
  }

  /** Does a range at once if that should be quick. Its value is the same however it is cut. */
  private leap(
    simulator: Simulator,
    kind: 'tally' | 'outcomes',
    units: number,
    isLeast: boolean,
    play: () => unknown[],
  ): unknown[] | undefined {
    const pace = paces.get(simulator) ?? { tally: Infinity, outcomes: Infinity };
    if (
      units * pace[kind] > LEAP_MILLISECONDS &&
      !(isLeast && kind === 'outcomes') &&
      !(isLeast && this.isQuick(units))
    )
      return undefined;
    const start = performance.now();
    const values = play();
    paces.set(simulator, {
      ...pace,
      [kind]: clamp((performance.now() - start) / units, pace[kind] < Infinity ? pace[kind] / 4 : 0, Infinity),
    });
    return values;
  }

  private isQuick(work: number): boolean {
    return work / 1e6 < 10 * LEAP_MILLISECONDS;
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
