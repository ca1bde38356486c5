import { instanceCount } from '../src/experiment/experiment.js';
import { InstancePlan } from '../src/plan/instance.js';
import { type Ask, type FinishedRow, type Piece, ROW, STREAM, type TallyPiece } from '../src/plan/piece.js';
import { planSearch } from '../src/plan/search.js';
import { Random } from '../src/random/generator.js';
import { Evaluation } from './evaluation.js';
import type { Trace } from './kernels/kernel.js';
import type { Simulator } from './simulator.js';

/** Equal allocation draws a block of replicates at once, so the whole block is drawn again and one of it watched. */
function replayInBlock(simulator: Simulator, ask: Ask, piece: TallyPiece, trace: Trace): number {
  const { row } = simulator;
  const { sizing } = row.experiment;
  const isSized = 'precision' in sizing && instanceCount(row.source) > 1;
  const plan = new InstancePlan(
    row,
    ask,
    isSized ? (ask(ROW)[0] as Exclude<FinishedRow, { sole: unknown }>).pass : undefined,
  );
  const facts = simulator.facts(piece.subject);
  const isPlain = facts.method === 'sums' || facts.method === 'pulls';
  const count =
    (isPlain ? plan.replicatesOf(facts) : plan.besideOf(facts)) ||
    ('precision' in sizing && sizing.maxReplicates) ||
    Infinity;
  const from = piece.from - (piece.from % facts.block);
  const to = piece.from < count ? Math.min(from + facts.block, count) : from + facts.block;

  const kernel = simulator.plainKernel();
  const n = facts.equal?.pullsPerArm as number;
  const sums: number[] = [];
  const random = new Random().seek(Int32Array.of(1, 2, 3, 4), 0, 0, piece.from);
  kernel.watch = (replicate, arm, sum, floor) => {
    if (from + replicate !== piece.from) return;
    // A sum that was dismissed as below the lead was never worked out. It is drawn now, given that.
    sums[arm] = sum;
    while (sum === -Infinity && sums[arm] === sum) {
      const drawn = simulator.rewards[arm].sum(random, n);
      if (drawn < floor) sums[arm] = drawn;
    }
  };
  const [{ chosen }] = simulator.blocks({ ...piece, from, to, sampling: isPlain ? undefined : 'plain' }, [row]);
  for (const [arm, sum] of sums.entries()) trace(arm, n, sum + n * simulator.offset);
  const winner = (chosen as Int32Array)[piece.from - from];
  const committed = facts.equal?.committed ?? 0;
  if (committed > 0)
    trace(winner, committed, simulator.rewards[winner].sum(random, committed) + committed * simulator.offset);
  return winner;
}

/**
 * Plays one plain replicate of a row, numbered as in its table, and returns the recommended arm, or −1 if it was cut off.
 * With no number, it runs the whole row, so that a debugger can catch any replicate that fails.
 */
export function replay(simulator: Simulator, number: number | undefined, trace: Trace): number | undefined {
  const { row } = simulator;
  const evaluation = new Evaluation(Infinity);
  const ask = ((...pieces: (Piece | undefined)[]) =>
    pieces.map((piece) => piece && evaluation.solve(piece, [simulator])[0])) as Ask;
  if (number === undefined) return void ask(ROW);
  const instances = instanceCount(row.source);
  const means = row.source.instances.kind === 'worst' ? planSearch(row, ask).means : undefined;
  const subject = { pass: 0, instance: (number - 1) % instances, means };
  const from = Math.floor((number - 1) / instances);
  const piece: TallyPiece = { kind: 'tally', subject, stream: STREAM.counted, block: 1, from, to: from + 1 };
  if (row.algorithm.equal) return replayInBlock(simulator, ask, piece, trace);
  simulator.game(subject).trace = trace;
  return simulator.blocks(piece, [row])[0].chosen?.[0];
}
