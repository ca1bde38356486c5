import { clamp, logSum } from '../../../src/math/logs.js';
import type { Quantity } from '../../../src/metrics/estimate.js';
import type { Component, Lesson } from '../../../src/plan/lesson.js';
import { Random } from '../../../src/random/generator.js';
import type { Family } from '../../../src/rewards/family.js';
import type { Game } from '../adaptive/game.js';
import { mutant, seed, untilted } from './guesses.js';
import { Mixture } from './mixture.js';
import { type Failure, Population } from './population.js';
import { Terrain } from './terrain.js';
import { TiltedDealer } from './tilted-dealer.js';

/** The effort is planned for `planned` rounds. Learning ends once `steady` in a row have had well-spread weights. */
const ROUNDS = { fewest: 8, planned: 14, most: 40, steady: 3, remembered: 3 };
const REPLICATES = { plain: 8, fewest: 30, most: 1200 };
/** How a round's replicates, and the final mixture, are shared out. The rest goes to what has been learned. */
const WHILE_LEARNING = { mutants: 0.25, seeds: 0.15, truth: 0.005 };
const AT_THE_END = { mutants: 0.12, seeds: 0.03, truth: 0.01 };
/** Learners differ in how many standard errors apart two means may be and still count as one. */
const TOLERANCES = [0.3, 0.15, 0.6, 1];
/** While learning, a replicate is dropped at this many times the longest plain one. That biases no estimate. */
const PATIENCE = 10;

const effectiveCount = (logs: number[]): number => Math.exp(2 * logSum(logs) - logSum(logs.map((log) => 2 * log))) || 0;

/** The loss that the heaviest third of the weight lies above. */
function typicalOf(failures: Failure[]): number {
  const logs = failures.map(({ logLoss }) => logLoss).sort((a, b) => b - a);
  const logAll = logSum(logs);
  let share = 0;
  for (const log of logs) {
    share += Math.exp(log - logAll);
    if (share > 1 / 3) return log;
  }
  return -Infinity;
}

/** Finds tilts under which an algorithm fails, without ever opening it: a cross-entropy method over a mixture. */
export function learn(game: Game, family: Family, measure: Quantity, stream: number, effort: number): Lesson {
  const { rewards, losses } = game.instance;
  const dealer = new TiltedDealer(rewards);
  const random = new Random().seek(game.randomFor(stream, -1).state, 0, 0, 0);
  let [work, played, longest] = [0, 0, 0];

  const plain = [new Mixture(rewards, [], [{ share: 1, roles: [] }])];
  const paths = [];
  while (played < REPLICATES.plain && work < effort / 10) {
    dealer.play(game, plain, stream, played++);
    paths.push(dealer.pathOf(game));
    [work, longest] = [work + game.work + dealer.work, Math.max(longest, game.bandit.calls)];
  }
  const limits = { ...game.limits, calls: Math.min(game.limits.calls, PATIENCE * longest + 1000) };
  const terrain = new Terrain(game.instance, family, paths, TOLERANCES[stream % TOLERANCES.length]);
  const population = new Population(terrain, rewards);

  function componentsFor(shares: typeof AT_THE_END, evenly: number, seeds: number): Component[] {
    const learned = population.components(1 - shares.mutants - shares.seeds - shares.truth, evenly);
    const mutants = [0, 1].flatMap(() => population.components(shares.mutants / 2, evenly));
    return [
      ...Array.from({ length: seeds }, () => ({ share: shares.seeds / seeds, roles: seed(terrain, random) })),
      ...learned,
      ...mutants.map(({ share, roles }) => ({ share, roles: mutant(roles, terrain, random) })),
      { share: shares.truth, roles: untilted(terrain) },
    ];
  }

  const rounds: { failures: Failure[]; size: number }[] = [];
  let eachWork = (2 * work) / played + 1000 * rewards.length;
  for (let steady = 0; rounds.length < ROUNDS.most && work + population.work < effort; ) {
    const size = clamp(Math.round(effort / ROUNDS.planned / eachWork), REPLICATES.fewest, REPLICATES.most);
    const isLost = !rounds.some(({ failures }) => failures.length > 0);
    const seeds = Math.ceil(isLost ? Math.min(size / 2, 200) : Math.min(size * WHILE_LEARNING.seeds, 40));
    const mixture = new Mixture(
      rewards,
      terrain.groups,
      componentsFor(isLost ? { mutants: 0, seeds: 0.9, truth: 0 } : WHILE_LEARNING, 0.5, seeds),
    );
    const before = work + population.work;
    const failures: Failure[] = [];
    for (let i = 0; i < size; i++) {
      const [component, arm] = dealer.play(game, [mixture], stream, played++, limits);
      work += game.work + dealer.work;
      if (arm < 0 || losses[arm] === 0) continue;
      const path = dealer.pathOf(game);
      const logWeight = -mixture.logRatio(path);
      const logLoss = logWeight + Math.log(losses[arm]);
      failures.push({
        path,
        arm,
        logLoss,
        logValue: measure === 'error' ? logWeight : logLoss,
        isSeeded: component < seeds,
      });
    }
    work += mixture.setUp + failures.length * mixture.work;
    rounds.push({ failures, size });
    if (rounds.length > ROUNDS.remembered) rounds[rounds.length - ROUNDS.remembered - 1].failures = [];
    if (failures.length > 0)
      population.evolve(
        failures,
        rounds.flatMap((round) => round.failures),
        clamp(Math.round(size / 25), 6, 24),
      );
    eachWork = (work + population.work - before) / size;
    steady = effectiveCount(failures.map(({ logValue }) => logValue)) >= Math.max(size / 25, 10) ? steady + 1 : 0;
    if (rounds.length >= ROUNDS.fewest && (steady >= ROUNDS.steady || (isLost && failures.length === 0))) break;
  }

  const last = rounds.slice(-2);
  const failures = last.flatMap((round) => round.failures);
  const logLoss =
    logSum(failures.map(({ logLoss }) => logLoss)) - Math.log(last.reduce((sum, { size }) => sum + size, 1));
  const components = componentsFor(AT_THE_END, 0.2, 10);
  return {
    groups: terrain.groups,
    components,
    logLoss,
    logTypical: typicalOf(failures),
    effort,
    work: work + population.work,
  };
}
