import type { AlgorithmSpec } from '../src/algorithms/algorithm.js';
import { modulesOf } from '../src/algorithms/assemble.js';
import { placeOf } from '../src/algorithms/load.js';
import { messageOf } from '../src/errors.js';
import {
  algorithmsOf,
  describeRow,
  type Experiment,
  instanceCount,
  type Row,
  rowAt,
} from '../src/experiment/experiment.js';
import { replicateNumber } from '../src/metrics/replicates.js';
import { STREAM } from '../src/plan/piece.js';
import type { Failure } from '../src/plan/task.js';
import { ReplicateError } from './kernels/adaptive/game.js';
import { loadPlayer, type Player } from './kernels/adaptive/player.js';
import { Simulator } from './simulator.js';

/** Enough for the longest curve. */
const SIMULATORS_KEPT = 300;

/** What one thread has at hand for one experiment. */
export class Desk {
  private readonly players = new Map<AlgorithmSpec, Player>();
  private readonly simulators = new Map<number, Simulator>();

  private constructor(readonly experiment: Experiment) {}

  /** Every module loads now, so that an edit made while the run goes on cannot reach it. */
  static async open(experiment: Experiment, specs = algorithmsOf(experiment)): Promise<Desk> {
    const desk = new Desk(experiment);
    for (const spec of specs) desk.players.set(spec, await loadPlayer(spec));
    return desk;
  }

  playerOf({ algorithm }: Row): Player {
    return this.players.get(algorithm) as Player;
  }

  /** Those of one curve. Others are let go, as each may hold a large instance. */
  simulatorsOf(indices: number[]): Simulator[] {
    const { simulators } = this;
    const found = indices.map((index) => {
      const row = simulators.get(index)?.row ?? rowAt(this.experiment, index);
      const simulator = simulators.get(index) ?? new Simulator(row, this.playerOf(row));
      simulators.delete(index);
      simulators.set(index, simulator);
      return simulator;
    });
    const most = Math.min(4 * indices.length + 4, SIMULATORS_KEPT);
    for (const index of simulators.keys()) if (simulators.size > most) simulators.delete(index);
    return found;
  }
}

/** What went wrong in a curve, with the user's file and line, and the replicate if it was in one. */
export function failureIn(longest: Row, error: unknown): Failure {
  const row = error instanceof ReplicateError ? error.address.row : longest;
  const [module] = modulesOf(row.algorithm);
  const cause = error instanceof ReplicateError ? error.cause : error;
  const place = module ? `${placeOf(cause, module[1].path)}: ` : '';
  if (!(error instanceof ReplicateError)) return { message: `${place}${messageOf(error)} (row: ${describeRow(row)})` };
  const { instance, stream, replicate } = error.address;
  const isListed =
    stream === STREAM.counted && instance < instanceCount(row.source) && row.source.instances.kind !== 'worst';
  const number = isListed ? replicateNumber(row, instance, replicate) : undefined;
  const where = number ? `replicate ${number}` : 'in a replicate that sizes, learns or searches';
  return {
    message: `${place}${error.message} (row: ${describeRow(row)}; ${where})`,
    replay: { row: row.index + 1, replicate: number },
  };
}
