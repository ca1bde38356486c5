import { CurveRun } from '../coordinator/curve-run.js';
import type { Pool } from '../coordinator/pool.js';
import { shareDone } from '../coordinator/progress.js';
import { type Hand, handOf, portionOf, sliceable } from '../coordinator/shares.js';
import { rankOf, Workers } from '../coordinator/workers.js';
import { describeRow, type Experiment, instanceCount, type Row } from '../experiment/experiment.js';
import { clamp, total } from '../math/logs.js';
import { hasDefaultCap, roughReplicateWork } from '../plan/cost.js';
import { type Curve, curvesOf } from '../plan/curve.js';
import { ROW } from '../plan/piece.js';
import { ROW_CAP } from '../plan/tuning.js';
import { duration, plural } from '../report/summary.js';
import { Ledger } from '../store/ledger.js';
import type { Shard } from '../store/ledger-folder.js';

/** A dry run tries up to this many curves, for this many seconds in all, and each for between these. */
const TRIED = { curves: 40, seconds: 8, shortest: 0.2, longest: 2 };
/** An estimate is given only if it should be within this factor. */
const FACTOR = 3;

/** A cap that buys fewer replicates than this gives no estimate worth the name. */
const FEW_REPLICATES = 5;

/** Says which rows the default cap is too small for. */
export function shortfalls(experiment: Experiment): string[] {
  const costly: Row[] = [];
  for (const [row] of curvesOf(experiment)) {
    if (hasDefaultCap(row) && roughReplicateWork(row) * FEW_REPLICATES > ROW_CAP) costly.push(row);
  }
  if (costly.length === 0) return [];
  const [first] = costly;
  const fate = first.goal === 'pac' && !first.algorithm.equal ? 'it may be cut off' : 'it will get as few as one';
  return [
    `The default cap cannot buy ${FEW_REPLICATES} replicates of ${plural(costly.length, 'row')}. One of ${describeRow(first)} takes roughly ${duration(roughReplicateWork(first) / 1e9)}, so ${fate}. To spend more, give replicates or max_replicates.`,
  ];
}

/** Works on a curve for a moment, by the clock. Returns the seconds that all of it takes, unless that cannot be told. */
async function tryOut(
  pool: Pool,
  hand: Hand,
  curve: Curve,
  seconds: number,
): Promise<{ seconds?: number; isStuck: boolean }> {
  const workers = new Workers(pool, hand.row.experiment);
  let [spent, done, spentOnDone] = [0, 0, 0];
  const run: CurveRun = new CurveRun(
    {
      ledger: new Ledger(),
      shard: undefined,
      attempt: async (_, rows, piece) => {
        await workers.slot(rankOf(0, piece));
        const [attempt] = await workers.attempt([rows], piece);
        spent += attempt.milliseconds / 1000;
        setImmediate(() => {
          [done, spentOnDone] = [shareDone(run), spent];
        });
        return attempt;
      },
    },
    hand,
    curve,
  );
  const late = new Promise<boolean>((resolve) => setTimeout(resolve, 1000 * seconds, false).unref());
  const work = run.resolve(ROW, run.rows).then(() => true);
  work.catch(() => {});
  if (await Promise.race([work, late])) return { seconds: spent, isStuck: false };
  workers.failure = new Error('enough');

  const { sizing } = hand.row.experiment;
  const finished = done * instanceCount(hand.row.source) * (sliceable(hand.row) ?? 0);
  // How long a PAC algorithm takes differs greatly from one instance to the next.
  const isVaried = hand.row.goal === 'pac' && !hand.row.algorithm.equal;
  const isSample =
    finished >= (isVaried ? 3 : 1) &&
    (!isVaried || instanceCount(hand.row.source) === 1 || done * instanceCount(hand.row.source) >= 30);
  if ('replicates' in sizing) return { seconds: isSample ? spentOnDone / done : undefined, isStuck: true };
  return {
    seconds: hasDefaultCap(hand.row) && FACTOR * seconds >= hand.work / 1e9 ? hand.work / 1e9 : undefined,
    isStuck: true,
  };
}

export interface Forecast {
  row: Row;
  /** Of one thread. `seconds` is missing where a short trial cannot tell. `most` is a guess, were every replicate used. */
  seconds: number | undefined;
  most: number;
}

/** How long each row will take. Of many, some are tried and stand for those after them. */
export async function* forecast(
  experiment: Experiment,
  shard: Shard | undefined,
  newPool: () => Pool,
): AsyncGenerator<Forecast> {
  let count = 0;
  for (const _ of curvesOf(experiment)) count++;
  const stride = Math.ceil(count / TRIED.curves);
  const seconds = clamp((TRIED.seconds * stride) / count, TRIED.shortest, TRIED.longest);
  let pool: Pool | undefined;
  let [number, perWork]: [number, number | undefined] = [0, undefined];
  try {
    for (const curve of curvesOf(experiment)) {
      const hand = handOf(number, curve[0]);
      const portion = portionOf(shard, hand);
      if (number++ % stride === 0 && (portion > 0 || stride > 1)) {
        pool ??= await warmed(newPool(), experiment);
        const trial = await tryOut(pool, hand, curve, seconds);
        perWork = trial.seconds === undefined ? undefined : trial.seconds / hand.work;
        if (trial.isStuck) pool = void (await pool.close());
      }
      const guesses = curve.map(roughReplicateWork);
      for (const row of portion > 0 ? curve.toSorted((a, b) => a.index - b.index) : []) {
        const work = (hand.work * portion * guesses[curve.indexOf(row)]) / total(guesses);
        const estimate = perWork === undefined ? undefined : perWork * work;
        yield { row, seconds: estimate, most: Math.max(work / 1e9, estimate ?? 0) };
      }
    }
  } finally {
    await pool?.close();
  }
}

/** Starts the thread and loads the modules, which is not part of any row's time. */
async function warmed(pool: Pool, experiment: Experiment): Promise<Pool> {
  const workers = new Workers(pool, experiment);
  await workers.slot([0, 0, 0]);
  await workers.attempt([], ROW);
  return pool;
}
