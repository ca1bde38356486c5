import { isDeepStrictEqual } from 'node:util';
import type { AnyOptions, Chance, Setting } from '../../../src/algorithms/algorithm.js';
import { isUsersOwn } from '../../../src/algorithms/assemble.js';
import { amended } from '../../../src/algorithms/toolkit/model.js';
import { messageOf } from '../../../src/errors.js';
import { contentOf } from '../../../src/experiment/address.js';
import type { Row } from '../../../src/experiment/experiment.js';
import type { Instance } from '../../../src/experiment/instance.js';
import { settingOf } from '../../../src/experiment/setting.js';
import { callCost, cutOff, drawsEach } from '../../../src/plan/cost.js';
import { START_COST } from '../../../src/plan/tuning.js';
import { Random, type StreamKey } from '../../../src/random/generator.js';
import { streamKey } from '../../../src/random/streams.js';
import { definitionOf } from '../../../src/rewards/index.js';
import type { Trace } from '../kernel.js';
import { CUT_OFF, isArm, type Limits, notAnArm, ShuffledBandit } from './bandit.js';
import type { Dealer } from './dealer.js';
import type { Referee, Run } from './loop.js';
import type { Loop, Player } from './player.js';

/** An algorithm's error, with the replicate in which it came. */
export class ReplicateError extends Error {
  constructor(
    cause: unknown,
    readonly address: { row: Row; instance: number; stream: number; replicate: number },
  ) {
    super(messageOf(cause), { cause });
  }
}

/** The further streams of a replicate. */
const USE = { choices: 0, closing: 1 } as const;

/** Plays the rows of a curve on instances with a given number of arms, one replicate at a time. */
export class Game implements Referee {
  readonly bandit: ShuffledBandit;
  readonly limits: Limits;
  instance!: Instance;
  /** Is told each point's recommended arm, or −1 where the replicate was cut off first. */
  onPoint: (point: number, arm: number) => void = () => {};
  trace: Trace | undefined = undefined;
  private readonly key: StreamKey;
  private readonly settings: Setting[];
  private readonly random = new Random();
  private readonly forClosing = new Random();
  private readonly costs: { call: number; pull: number; sum: number };
  private readonly isUsers: boolean;
  private number = 0;
  private point = 0;
  private options: AnyOptions;
  private run: Run | undefined = undefined;

  /** `rows` go from the longest run to the shortest. Points count from the shortest. */
  constructor(
    private readonly player: Player,
    private readonly rows: Row[],
    arms: number,
    private readonly loop: Loop,
  ) {
    const [row] = rows;
    const setting = settingOf(row, arms);
    const { pull, sum } = definitionOf(row.source.family).cost;
    this.bandit = new ShuffledBandit(arms);
    this.limits = { budget: setting.budget || Infinity, ...cutOff(row, setting) };
    // The algorithm, T and δ are left out, so that they all meet the same rewards.
    this.key = streamKey([row.experiment.seed, 'rewards', contentOf(row.source)]);
    this.settings = rows.map((point) => settingOf(point, arms)).reverse();
    this.costs = { call: callCost(player.adaptive, setting), pull, sum: drawsEach(row) ? Infinity : sum };
    this.isUsers = isUsersOwn(row.algorithm);
    this.options = row.algorithm.options;
  }

  enter(instance: Instance, number: number): this {
    [this.instance, this.number] = [instance, number];
    if (this.player.adaptive.tune && !this.isUsers) this.tune(instance.gaps);
    return this;
  }

  /** Has the algorithm prepared anew for the next replicate. */
  reset(): void {
    this.run = undefined;
  }

  private tune(gaps: number[]): void {
    const problem = amended(this.settings[0], { gaps, minGap: this.instance.minGap } as Partial<Setting>);
    const given = this.rows[0].algorithm.options;
    const options = this.player.adaptive.tune?.(problem as never, { ...given }) ?? given;
    if (!isDeepStrictEqual(options, this.options)) this.reset();
    this.options = options;
  }

  play(stream: number, replicate: number, dealer: Dealer, limits = this.limits): void {
    const { bandit, instance } = this;
    bandit.start(this.key, this.number, stream, replicate, dealer, limits, this.trace);
    this.point = 0;
    try {
      if (this.isUsers && this.player.adaptive.tune)
        this.tune(instance.gaps.map((_, arm) => instance.gaps[bandit.trueArm(arm)]));
      this.run ??= this.player.prepare(this.settings, this.options, this.loop);
      this.run(bandit, bandit.seek(this.random, USE.choices), this);
    } catch (error) {
      const fault = bandit.stop ?? error;
      const row = this.rows.at(-1 - this.point) ?? this.rows[0];
      if (fault !== CUT_OFF) throw new ReplicateError(fault, { row, instance: this.number, stream, replicate });
      // A user's algorithm may tidy up at the end of a replicate, which it has not reached.
      if (this.isUsers) this.reset();
      while (this.point < this.settings.length) this.onPoint(this.point++, -1);
    }
  }

  recommend(arm: number): void {
    const { bandit } = this;
    const { arms } = this.settings[0];
    if (bandit.stop) throw bandit.stop;
    if (!isArm(arm, arms)) throw new Error(`recommended arm ${notAnArm(arm, arms)}`);
    this.onPoint(this.point++, bandit.trueArm(arm));
  }

  /** A stream of a replicate that has not begun. It lasts until the next call. */
  randomFor(stream: number, replicate: number): Random {
    return this.forClosing.seek(this.key, this.number, ~stream, replicate);
  }

  closing(): Chance {
    return this.bandit.seek(this.forClosing, USE.closing);
  }

  /** Of the replicate so far. */
  get work(): number {
    const { calls, pulls } = this.bandit;
    const { call, pull, sum } = this.costs;
    const start =
      START_COST * (2 + (calls === pulls ? 2 : 0.2) * this.settings[0].arms) + (this.bandit.stop ? 3000 : 0);
    return start + calls * call + Math.min(pulls * pull, (calls + 1) * sum);
  }
}
