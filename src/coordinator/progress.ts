import type { Experiment } from '../experiment/experiment.js';
import { total } from '../math/logs.js';
import { curvesOf } from '../plan/curve.js';
import { contains } from '../plan/place.js';
import type { Shard } from '../store/ledger-folder.js';
import type { CurveRun } from './curve-run.js';
import { extentOf, handOf, portionOf, sliceable } from './shares.js';

export interface Progress {
  /** The rows finished, and all of them. For a shard, those that it has a part in. */
  rows: number;
  totalRows: number;
  /** The estimated share of the work that is done, from 0 to 1, and how much of that earlier runs did. */
  fraction: number;
  reusedFraction: number;
  /** Only once enough has been measured to tell. */
  secondsLeft?: number;
}

/** The share of a curve's replicates that are finished, where their number is fixed. */
export function shareDone({ rows, hand }: CurveRun): number {
  const each = sliceable(hand.row);
  const { places = [] } = rows.find(({ value }) => value === undefined) ?? {};
  if (!each) return 0;
  const largest = places.filter((place) => !places.some((outer) => contains(outer, place)));
  const extents = largest
    .filter(({ kind }) => kind !== 'facts' && kind !== 'exact')
    .map((place) => extentOf(hand.row, place, each));
  const [, last] = extentOf(hand.row, { ...places[0], kind: 'row' }, each);
  return Math.min(total(extents.map(([from, to]) => to - from + 1 - last)), 1);
}

/** A curve under way: when it began, the share that was done then, and the last share seen with its time. */
interface Watch {
  begun: number;
  first: number;
  done: number;
  seen: number;
}

/** Estimates how far a run has come. It reads the clock, so that it moves even within one long replicate. */
export class Meter {
  private readonly totalWork: number = 0;
  private readonly totalRows: number = 0;
  private readonly start = performance.now();
  private readonly running = new Map<CurveRun, Watch>();
  private rows = 0;
  private work = 0;
  private reusedWork = 0;
  private shown = 0;

  constructor(
    private readonly experiment: Experiment,
    private readonly shard?: Shard,
  ) {
    let number = 0;
    for (const curve of curvesOf(experiment)) {
      const hand = handOf(number++, curve[0]);
      this.totalWork += hand.work * portionOf(shard, hand);
      this.totalRows += portionOf(shard, hand) > 0 ? curve.length : 0;
    }
  }

  private weightOf({ hand }: CurveRun): number {
    return hand.work * portionOf(this.shard, hand);
  }

  private doneOf(run: CurveRun): number {
    return Math.min(shareDone(run) / portionOf(this.shard, run.hand), 1);
  }

  begin(run: CurveRun): void {
    if (this.running.has(run)) return;
    const [now, done] = [performance.now(), this.doneOf(run)];
    this.running.set(run, { begun: now, first: done, done, seen: now });
    this.reusedWork += done * this.weightOf(run);
  }

  finish(run: CurveRun, reused: boolean): void {
    const weight = this.weightOf(run);
    this.rows += weight > 0 ? run.rows.length : 0;
    this.work += weight;
    if (reused) this.reusedWork += weight;
    this.running.delete(run);
  }

  /** Between two finished parts, a curve's share creeps on by how long the rest is expected to take. */
  private shareOf(run: CurveRun, watch: Watch, now: number): number {
    const done = this.doneOf(run);
    if (done > watch.done) Object.assign(watch, { done, seen: now });
    const measured =
      watch.done > watch.first && ((watch.seen - watch.begun) * (1 - watch.done)) / (watch.done - watch.first);
    const since = now - watch.seen;
    return watch.done + (1 - watch.done) * (since / (since + (measured || this.weightOf(run) / 2e6)) || 0);
  }

  get progress(): Progress {
    const { rows, totalRows, totalWork, running } = this;
    const now = performance.now();
    const underWay = total(Array.from(running, ([run, watch]) => this.weightOf(run) * this.shareOf(run, watch, now)));
    this.shown = rows === totalRows ? 1 : Math.max(this.shown, Math.min((this.work + underWay) / totalWork, 1));
    const reusedFraction = this.reusedWork / totalWork || 0;
    const gained = this.shown - reusedFraction;
    const isMeasured =
      'replicates' in this.experiment.sizing
        ? [...running.values()].some(({ done, first }) => done > first) || rows > 0
        : rows >= 4;
    const secondsLeft =
      isMeasured && gained > 0.02 ? ((now - this.start) * (1 - this.shown)) / gained / 1000 : undefined;
    return { rows, totalRows, fraction: this.shown, reusedFraction, ...(secondsLeft !== undefined && { secondsLeft }) };
  }
}
