import type { Block } from '../../../src/metrics/metric.js';
import { BATCH } from '../../../src/random/generator.js';
import type { PlainDealer } from './dealer.js';
import type { Game } from './game.js';

type Columns = Required<Pick<Block, 'losses' | 'errors' | 'chosen' | 'pulls' | 'pulledGaps'>>;

/** For each point of a curve. They are valid until the next block. */
const kept: Columns[] = [];

function columnsAt(point: number): Columns {
  const column = (): Float64Array => new Float64Array(BATCH);
  kept[point] ??= {
    losses: column(),
    errors: column(),
    chosen: new Int32Array(BATCH),
    pulls: column(),
    pulledGaps: column(),
  };
  return kept[point];
}

export interface Stretch {
  stream: number;
  from: number;
  to: number;
}

/** Plain replicates of an adaptive algorithm: a block for each point of its curve, the longest run first. */
export function playPlainly(
  game: Game,
  dealer: PlainDealer,
  { stream, from, to }: Stretch,
  points: number,
  perArm: boolean,
): Block[] {
  const { bandit, instance } = game;
  const { losses, gaps, range } = instance;
  const blocks = Array.from({ length: points }, (_, point) => {
    const { losses, errors, chosen, pulls, pulledGaps } = columnsAt(point);
    const armPulls = perArm ? new Float64Array(gaps.length) : undefined;
    return { count: to - from, losses, errors, work: 0, chosen, pulls, pulledGaps, armPulls };
  });
  let i = 0;
  game.onPoint = (point, arm) => {
    const block = blocks[point];
    const hasLoss = arm >= 0 && losses[arm] > 0;
    block.losses[i] = hasLoss ? losses[arm] / range : 0;
    block.errors[i] = +hasLoss;
    block.chosen[i] = arm;
    block.pulls[i] = bandit.pulls;
    block.pulledGaps[i] = bandit.sumOverPulls(gaps, block.armPulls);
    // Whole numbers add exactly in any order.
    block.work += Math.ceil(game.work);
  };
  for (; i < to - from; i++) game.play(stream, from + i, dealer.start(from + i));
  return blocks.reverse();
}
