import { type EqualAllocation, isCombination } from '../src/algorithms/algorithm.js';
import { addressOf } from '../src/experiment/address.js';
import { armCounts, instanceCount, type Row } from '../src/experiment/experiment.js';
import { createInstance, type Instance } from '../src/experiment/instance.js';
import { decisiveShare } from '../src/experiment/law.js';
import { clamp, greatest, powerOfTwoAtMost } from '../src/math/logs.js';
import { measureOf } from '../src/metrics/estimate.js';
import { metricsOf, observe } from '../src/metrics/index.js';
import type { Block, Exact, Facts, Metric, Tally } from '../src/metrics/metric.js';
import { adaptiveWork, drawsEach, whyNoExact } from '../src/plan/cost.js';
import type { Lesson } from '../src/plan/lesson.js';
import { type LearningPiece, type Piece, STREAM, type Subject, type TallyPiece } from '../src/plan/piece.js';
import { BLOCK_DRAWS, BRIEF } from '../src/plan/tuning.js';
import { BATCH, Random, type StreamKey } from '../src/random/generator.js';
import { streamKey } from '../src/random/streams.js';
import { type Family, type FamilyDefinition, meanGiven, type Reward } from '../src/rewards/family.js';
import { definitionOf, familyOf } from '../src/rewards/index.js';
import { type Arms, armsOf } from '../src/theory/arms.js';
import { Theory } from '../src/theory/claims.js';
import { exactValues } from '../src/theory/loss.js';
import { PlainDealer } from './kernels/adaptive/dealer.js';
import { Game } from './kernels/adaptive/game.js';
import { playPlainly } from './kernels/adaptive/kernel.js';
import { prepareRules } from './kernels/adaptive/loop.js';
import { ownLoop, type Player } from './kernels/adaptive/player.js';
import { centred, equalAllocationKernel } from './kernels/equal/choose.js';
import { PlainKernel } from './kernels/equal/plain.js';
import type { Kernel } from './kernels/kernel.js';
import { LearnedKernel } from './kernels/learned/kernel.js';
import { learn } from './kernels/learned/learner.js';
import { scoreOf } from './trial.js';

/** Reading the clock costs as much as a tenth of a brief instance, so beyond the first few only some are timed. */
const TIMED_EVERY = 64;

/** Whether a row's own instances are best sampled plainly: each gets too few replicates to pay for a sampler. */
function isBrief(row: Row): boolean {
  const { sizing, method } = row.experiment;
  if (method !== 'auto' || !('replicates' in sizing) || sizing.replicates > BRIEF.replicates) return false;
  return instanceCount(row.source) * sizing.replicates * decisiveShare(row) >= 10 * BRIEF.losses;
}

/** Computes the atomic pieces of one row. It keeps the instance last asked for, with its kernels. */
export class Simulator {
  private readonly key: StreamKey;
  private readonly family: Family;
  readonly definition: FamilyDefinition;
  private readonly arms: Arms;
  private readonly alone: Row[];
  private readonly own: number;
  private readonly isBrief: boolean;
  private readonly observers: Metric[];
  private readonly noExact: Facts['noExact'];
  private readonly theories = new Map<number, Theory>();
  private readonly games = new Map<string, Game>();
  private readonly random = new Random();

  /** What was taken off every mean, where totals far from 0 would have lost digits. */
  offset = 0;
  private loop = prepareRules;
  private subject: Subject | undefined = undefined;
  private instance!: Instance;
  private theory!: Theory;
  private known!: Facts;
  private kernel: Kernel | undefined = undefined;
  private plain: PlainKernel | undefined = undefined;
  private dealer: PlainDealer | undefined = undefined;
  private learned: { kernel: LearnedKernel; effort: number } | undefined = undefined;

  constructor(
    readonly row: Row,
    private readonly player: Player,
  ) {
    this.key = streamKey(addressOf(row));
    this.family = familyOf(row.source.family);
    this.definition = definitionOf(row.source.family);
    this.arms = armsOf(row);
    this.alone = [row];
    this.own = instanceCount(row.source);
    this.isBrief = isBrief(row);
    this.observers = metricsOf(row).filter((metric) => metric.observe);
    const pullsPerArm = armCounts(row.source).map((arms) => this.theoryFor(arms).pullsPerArm ?? 0);
    this.noExact = row.experiment.exact ? whyNoExact(row, player.algorithm, greatest(pullsPerArm)) : undefined;
  }

  /** For a row that has proved long enough to pay for compiling a loop of its own. */
  async specialise(): Promise<void> {
    if (this.loop !== prepareRules || !isCombination(this.player.adaptive)) return;
    this.loop = await ownLoop();
    this.games.clear();
    this.learned = undefined;
  }

  private theoryFor(arms: number): Theory {
    if (!this.theories.has(arms)) this.theories.set(arms, new Theory(this.row, this.player.algorithm, arms));
    return this.theories.get(arms) as Theory;
  }

  facts(subject: Subject): Facts {
    const last = this.subject;
    if (last === subject || (last?.instance === subject.instance && `${last.means}` === `${subject.means}`))
      return this.known;
    return this.turnTo(subject);
  }

  private turnTo(subject: Subject): Facts {
    const { row, family, definition } = this;
    const { experiment, source } = row;
    const arms = subject.means ?? this.arms.at(subject.instance);
    if (this.theory?.setting.arms !== arms.length) this.theory = this.theoryFor(arms.length);
    const { theory } = this;
    const { pullsPerArm: n, setting } = theory;
    this.subject = this.plain = this.dealer = this.learned = undefined;
    this.instance = createInstance(family, arms, row.epsilon, this.instance);
    const { instance } = this;
    const top = instance.rewards[instance.best].mean;
    if (n !== undefined && definition.name === 'gaussian') instance.rewards = centred(instance, source.family);
    this.offset = top - instance.rewards[instance.best].mean;
    const method = this.isBrief && subject.instance < this.own ? 'sums' : experiment.method;
    const kernel = n === undefined ? undefined : equalAllocationKernel(method, instance, n, family, definition);
    const draws = arms.length * (kernel?.method === 'pulls' ? (n as number) : 1);
    const commits = (this.player.algorithm as EqualAllocation).commits;
    const isShown = experiment.perInstance || experiment.perArm || subject.means;
    this.known = {
      number: subject.instance,
      logWeight: this.arms.logWeight?.(arms) ?? 0,
      arms: arms.length,
      badArms: instance.badArms,
      minGap: instance.minGap,
      maxLoss: instance.maxLoss,
      method: kernel?.method ?? (drawsEach(row) ? 'pulls' : 'sums'),
      logRange: kernel?.logRange ?? Math.log(instance.range),
      logErrorRange: kernel?.logErrorRange ?? 0,
      block: !kernel
        ? 1
        : draws * BATCH <= BLOCK_DRAWS
          ? BATCH
          : powerOfTwoAtMost(clamp(BLOCK_DRAWS / draws, 1, BATCH)),
      work: kernel?.work ?? adaptiveWork(row, this.player.adaptive, setting, instance),
      equal:
        n === undefined
          ? n
          : {
              pullsPerArm: n,
              pulledGaps: n * instance.gapSum,
              committed: commits ? setting.budget - n * arms.length : 0,
            },
      claims: theory.claimsOn(instance),
      noExact: this.noExact,
      means: isShown
        ? arms.map((arm) => meanGiven(arm) ?? definition.create(source.family.options).reward(arm).mean)
        : undefined,
      optimalShares: experiment.perArm ? theory.sharesOn(instance) : undefined,
    };
    this.kernel = kernel;
    this.subject = subject;
    return this.known;
  }

  /** The game of these rows, this one first, on the subject's instance. */
  game(subject: Subject, rows = this.alone): Game {
    const { arms } = this.facts(subject);
    const name = rows.length > 1 ? `${arms} ${rows.map(({ index }) => index)}` : String(arms);
    if (!this.games.has(name)) {
      if (this.games.size > 32) this.games.clear();
      this.games.set(name, new Game(this.player, rows, arms, this.loop));
    }
    return (this.games.get(name) as Game).enter(this.instance, subject.instance);
  }

  get rewards(): Reward[] {
    return this.instance.rewards;
  }

  plainDealer(): PlainDealer {
    this.dealer ??= new PlainDealer(this.instance.rewards, drawsEach(this.row));
    return this.dealer;
  }

  /** For equal allocation: the kernel that draws every arm's sum, whichever gives the estimate. */
  plainKernel(): PlainKernel {
    const { kernel, instance, theory, family, definition } = this;
    this.plain ??=
      kernel instanceof PlainKernel
        ? kernel
        : new PlainKernel('sums', instance, theory.pullsPerArm as number, family, definition);
    return this.plain;
  }

  /** For equal allocation, and for learned replicates. */
  private block(piece: TallyPiece): Block | undefined {
    const { subject, sampling, stream, from, to } = piece;
    if (Array.isArray(sampling)) {
      const { effort } = sampling[0];
      if (this.learned?.effort !== effort)
        this.learned = { kernel: new LearnedKernel(this.game(subject), sampling), effort };
      return this.learned.kernel.run(piece);
    }
    const kernel = sampling === 'plain' ? this.plainKernel() : this.kernel;
    return kernel?.run(this.random.seek(this.key, subject.instance, sampling ? ~stream : stream, from), to - from);
  }

  /** A block for each of the rows. Only plain replicates of an adaptive algorithm serve several. */
  blocks(piece: TallyPiece, rows: Row[]): Block[] {
    this.facts(piece.subject);
    const block = this.block(piece);
    if (block) return [block];
    return playPlainly(
      this.game(piece.subject, rows),
      this.plainDealer(),
      piece,
      rows.length,
      !!this.row.experiment.perArm,
    );
  }

  tallies(piece: TallyPiece, rows: Row[]): Tally[] {
    const { instance: number } = piece.subject;
    const start = number < TIMED_EVERY || number % TIMED_EVERY === 0 ? performance.now() : 0;
    const blocks = this.blocks(piece, rows);
    const secondsPerWork = start && (performance.now() - start) / 1000 / blocks[0].work;
    const { instance, known: facts } = this;
    const counted = piece.stream === STREAM.counted && number < this.own;
    const tallies = new Array<Tally>(blocks.length);
    for (let i = 0; i < blocks.length; i++) {
      const seconds = secondsPerWork * blocks[i].work;
      tallies[i] = observe(this.observers, blocks[i], {
        row: rows[i],
        instance,
        facts,
        from: piece.from,
        counted,
        seconds,
      });
    }
    return tallies;
  }

  /** An atomic piece of this row alone. */
  compute(piece: Piece): unknown {
    if (piece.kind === 'facts') return this.facts(piece.subject);
    if (piece.kind === 'tally') return this.tallies(piece, this.alone)[0];
    if (piece.kind === 'exact') return this.exact(piece.subject);
    return piece.kind === 'learn' ? this.learn(piece) : scoreOf(this, piece as LearningPiece<'trial'>);
  }

  exact(subject: Subject): Exact {
    this.facts(subject);
    return exactValues(this.instance, this.theory.pullsPerArm as number, this.definition);
  }

  learn({ subject, stream, effort }: LearningPiece<string>, measure = measureOf(this.row)): Lesson {
    return learn(this.game(subject), this.family, measure, stream, effort);
  }
}
