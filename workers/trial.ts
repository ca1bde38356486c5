import type { Row } from '../src/experiment/experiment.js';
import type { Block, Exact, Facts } from '../src/metrics/metric.js';
import type { Lesson } from '../src/plan/lesson.js';
import type { LearningPiece, Score, Subject, TallyPiece } from '../src/plan/piece.js';
import type { FamilyDefinition } from '../src/rewards/family.js';

type Trial = LearningPiece<'trial'>;

/** What a trial needs of a row's simulator. */
interface Simulation {
  row: Row;
  definition: FamilyDefinition;
  facts(subject: Subject): Facts;
  exact(subject: Subject): Exact;
  learn(piece: Trial, measure: 'loss'): Lesson;
  blocks(piece: TallyPiece, rows: Row[]): Block[];
}

/** The work around each replicate that is asked for alone. */
const OVERHEAD = 500;

function roughLoss(simulator: Simulation, trial: Trial): number {
  if (simulator.definition.offers.includes('importance')) return simulator.learn(trial, 'loss').logLoss;
  const { subject, stream, effort } = trial;
  let [count, sum, work] = [0, 0, 0];
  for (; work < effort; count++) {
    const piece: TallyPiece = { kind: 'tally', subject, stream, block: 1, from: count, to: count + 1 };
    const [block] = simulator.blocks(piece, [simulator.row]);
    [sum, work] = [sum + block.losses[0], work + block.work + OVERHEAD];
  }
  return Math.log(sum / count) + simulator.facts(subject).logRange;
}

/** How hard a search's candidate is: exactly where that is possible, and otherwise by one brief learner. */
export function scoreOf(simulator: Simulation, trial: Trial): Score {
  const { equal, maxLoss, claims } = simulator.facts(trial.subject);
  const logBound = claims.logJudged;
  if (maxLoss === 0) return { logLoss: -Infinity, logBound, isExact: true };
  const isExact = equal !== undefined && simulator.definition.offers.includes('exact');
  return { logLoss: isExact ? simulator.exact(trial.subject).logLoss : roughLoss(simulator, trial), logBound, isExact };
}
