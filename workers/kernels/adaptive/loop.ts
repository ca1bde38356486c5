import type { AnyOptions, Bandit, Chance, Combination, Setting } from '../../../src/algorithms/algorithm.js';
import { History } from '../../../src/algorithms/toolkit/history.js';
import { amended } from '../../../src/algorithms/toolkit/model.js';

/** The engine's side of a replicate. */
export interface Referee {
  /** Is told the arm that is recommended at each point of a curve, in turn. */
  recommend(arm: number): void;
  /** The randomness for a recommendation. It starts afresh each time, and leaves the sampling as it would have been. */
  closing(): Chance;
}

/** Plays one replicate through all the points of a curve. */
export type Run = (bandit: Bandit, random: Chance, referee: Referee) => void;

/** A rule that serves every T or δ at once must not learn the one that it happens to be prepared with. */
function withoutTarget(setting: Setting): Setting {
  const refuse = (name: string): never => {
    throw new Error(`reads ${name}, so one run cannot serve every T or δ; give the sampling rule anytime: false`);
  };
  return amended(setting, {
    get budget() {
      return refuse('budget');
    },
    get delta() {
      return refuse('delta');
    },
  });
}

/** The one loop of every algorithm that is made of rules. `settings` go from the shortest run to the longest. */
export function prepareRules(algorithm: Combination, settings: Setting[], options: AnyOptions): Run {
  const { sampling, stopping } = algorithm;
  const told = settings.map((setting) => algorithm.told(setting, options));
  const round = sampling.round ?? 1;
  const history = new History(told[0].arms, round);
  const next = sampling.prepare(history, sampling.anytime === false ? told[0] : withoutTarget(told[0]), options);
  const recommenders = told.map((setting) => algorithm.recommend?.prepare(history, setting, options));
  const stops = told.map((setting) => stopping?.prepare(history, setting, options));
  const budgets = told.map(({ budget }) => budget);

  function spend(bandit: Bandit, random: Chance, budget: number): number {
    while (history.time < budget) history.pull(bandit, next(random));
    return -1;
  }

  function pullUntil(bandit: Bandit, random: Chance, stop: () => number): number {
    for (;;) {
      const arm = stop();
      if (arm !== -1) return arm;
      for (let pull = 0; pull < round; pull++) history.pull(bandit, next(random));
    }
  }

  return (bandit, random, referee) => {
    history.start(bandit);
    for (let point = 0; point < told.length; point++) {
      const stop = stops[point];
      const recommend = recommenders[point];
      const arm = stop ? pullUntil(bandit, random, stop) : spend(bandit, random, budgets[point]);
      referee.recommend(recommend ? recommend(referee.closing()) : arm);
    }
  };
}
