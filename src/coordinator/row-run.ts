import { instanceCount, type Row } from '../experiment/experiment.js';
import { encode } from '../plan/encoding.js';
import type { Attempt } from '../plan/evaluate.js';
import { idOf, isReusable, type Piece, ROW, workOf } from '../plan/piece.js';
import { isAtomic, planOf } from '../plan/row.js';
import type { Ledger } from '../store/ledger.js';
import type { Shard } from '../store/ledger-folder.js';
import { RowKeys } from './keys.js';
import type { Meter } from './progress.js';
import { shareOf } from './shares.js';

/** What the rows of one run have in common. */
export interface Context {
  ledger: Ledger;
  meter: Meter;
  engine: number;
  shard: Shard | undefined;
  /** A merge has no workers. */
  workers:
    | {
        /** A piece with at most this much work is one task. */
        taskWork: number;
        slot(rank: number): Promise<void>;
        attempt(rows: number[], piece: Piece): Promise<Attempt[]>;
      }
    | undefined;
}

/** A piece whose first tasks are all under way. Its value is missing if part of it belongs to another shard. */
interface Started {
  value: Promise<string | undefined>;
}

const known = (value?: string): Started => ({ value: Promise.resolve(value) });

/** Walks one row's tree of work depth first, taking what the ledger has and sending the rest to workers. */
export class RowRun {
  readonly keys: RowKeys;
  /** Whether it stands on parts that an earlier run left. */
  resumed = false;
  /** Pieces that a worker began and found too large. */
  private opened: Set<string> | undefined;

  constructor(
    private readonly context: Context,
    readonly index: number,
    readonly row: Row,
  ) {
    this.keys = new RowKeys(row, context.engine);
  }

  stored(piece: Piece): string | undefined {
    return this.context.ledger.get(this.keys.of(piece.kind), idOf(piece));
  }

  share(piece: Piece): 'all' | 'some' | 'none' {
    const { shard } = this.context;
    return shard ? shareOf(shard, this.index, this.row, piece) : 'all';
  }

  get hasBegun(): boolean {
    const { ledger } = this.context;
    return ledger.hasBegun(this.keys.whole) || ledger.hasBegun(this.keys.replicates);
  }

  /** Stores what a worker made of a piece, and carries on with whatever it left. */
  async absorb(piece: Piece, { value, records, opened }: Attempt): Promise<string | undefined> {
    const { ledger } = this.context;
    for (const [id, part] of records) {
      if (id.startsWith('lines')) ledger.keep(this.keys.whole, id, part);
      else ledger.hold(this.keys.of(id), id, part);
    }
    if (value !== undefined) return this.settle(piece, value, []);
    this.opened ??= new Set();
    for (const id of opened) this.opened.add(id);
    return (await this.expand(piece)).value;
  }

  /** A finished piece replaces its parts, but for those that a longer run of a single instance could use. */
  private settle(piece: Piece, value: string, parts: Piece[]): string {
    const { ledger } = this.context;
    const extendable = instanceCount(this.row.source) === 1 && !isReusable(piece);
    for (const part of parts) {
      const stays = extendable && (isReusable(part) || part.kind === 'exact');
      if (!stays) ledger.release(this.keys.of(part.kind), idOf(part));
    }
    if (piece.kind === 'row') ledger.record(this.keys.whole, idOf(ROW), value);
    else ledger.hold(this.keys.of(piece.kind), idOf(piece), value);
    return value;
  }

  private async start(piece: Piece): Promise<Started> {
    const { workers, meter } = this.context;
    const stored = this.stored(piece);
    if (stored !== undefined) {
      this.resumed ||= this.hasBegun;
      meter.countPiece(this.index, this.row, piece, this.hasBegun);
      return known(stored);
    }
    const share = this.share(piece);
    if (share === 'none' || (!workers && isAtomic(piece))) return known();
    const wasOpened = this.opened?.delete(idOf(piece));
    if (!workers || share === 'some' || wasOpened || (workOf(piece) > workers.taskWork && !isAtomic(piece))) {
      return this.expand(piece);
    }
    await workers.slot(this.index + (piece.kind === 'summary' ? piece.from : piece.instance) / 1e9);
    const value = workers.attempt([this.index], piece).then(([attempt]) => {
      if (attempt.value !== undefined) meter.countPiece(this.index, this.row, piece, false);
      return this.absorb(piece, attempt);
    });
    return { value };
  }

  private async startAll(pieces: Piece[]): Promise<Started[]> {
    const started: Started[] = [];
    for (const piece of pieces) {
      const part = await this.start(piece);
      // A failure reaches the coordinator through whichever part is awaited first.
      part.value.catch(() => {});
      started.push(part);
      if (!this.context.workers && (await part.value) === undefined) break;
    }
    return started;
  }

  /** Runs a piece's plan here. */
  async expand(piece: Piece): Promise<Started> {
    const { ledger } = this.context;
    const plan = planOf(this.row, piece, (id, lines) => ledger.keep(this.keys.whole, id, encode(id, lines)));
    const parts = plan.next().value as Piece[];
    const finish = async (started: Started[]): Promise<string | undefined> => {
      const values = await Promise.all(started.map(({ value }) => value));
      if (values.includes(undefined)) return undefined;
      const step = plan.next(values.map((value) => JSON.parse(value as string)));
      if (step.done) return this.settle(piece, encode(idOf(piece), step.value), parts);
      parts.push(...step.value);
      return finish(await this.startAll(step.value));
    };
    return { value: finish(await this.startAll(parts)) };
  }
}
