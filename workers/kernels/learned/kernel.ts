import { greatest, logSum } from '../../../src/math/logs.js';
import type { Block } from '../../../src/metrics/metric.js';
import { type Lesson, logUnitOf } from '../../../src/plan/lesson.js';
import type { Game } from '../adaptive/game.js';
import type { Stretch } from '../adaptive/kernel.js';
import { errors, losses } from '../kernel.js';
import { Mixture } from './mixture.js';
import { DROPPED, TiltedDealer } from './tilted-dealer.js';

/** A replicate that one learner makes this much likelier than all the others together would have escaped them. */
const LOG_LONE = Math.log(100);
/** A weight this far above the unit shows that learning failed. Cutting it there keeps its square finite. */
const LOG_HEAVIEST = 300;

/** Fresh replicates under the learners' pooled mixtures, weighted by the whole pool. */
export class LearnedKernel {
  private readonly mixtures: Mixture[];
  private readonly dealer: TiltedDealer;
  private readonly logUnit: number;

  constructor(
    private readonly game: Game,
    lessons: Lesson[],
  ) {
    const { rewards, maxLoss } = game.instance;
    this.mixtures = lessons.map(({ groups, components }) => new Mixture(rewards, groups, components));
    this.dealer = new TiltedDealer(rewards);
    this.logUnit = logUnitOf(lessons, maxLoss);
  }

  run({ stream, from, to }: Stretch): Block {
    const { game, dealer, mixtures } = this;
    const { instance } = game;
    const count = to - from;
    const [unknown, lone] = [new Float64Array(count), new Float64Array(count)];
    let work = 0;
    for (let i = 0; i < count; i++) {
      const [, arm] = dealer.play(game, mixtures, stream, from + i);
      work += Math.ceil(game.work + dealer.work);
      losses[i] = errors[i] = 0;
      if (arm === DROPPED || instance.losses[arm] === 0) continue;
      const path = dealer.pathOf(game);
      const logRatios = mixtures.map((mixture) => mixture.logRatio(path));
      const [logAll, logMost] = [logSum(logRatios), greatest(logRatios)];
      const weight = Math.exp(
        Math.min(Math.log(mixtures.length * instance.maxLoss) - logAll - this.logUnit, LOG_HEAVIEST),
      );
      for (const mixture of mixtures) work += mixture.work;
      lone[i] = +(logSum(logRatios.toSpliced(logRatios.indexOf(logMost), 1)) < logMost - LOG_LONE);
      if (arm < 0) unknown[i] = weight;
      else [errors[i], losses[i]] = [weight, (weight * instance.losses[arm]) / instance.maxLoss];
    }
    return { count, losses, errors, work, unknown, lone };
  }
}
