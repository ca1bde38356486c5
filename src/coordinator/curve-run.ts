import { type Curve, ridersOn } from '../plan/curve.js';
import { encode } from '../plan/encoding.js';
import { type Ask, isAtomic, type Piece } from '../plan/piece.js';
import { idOf, placeOf } from '../plan/place.js';
import { planOf } from '../plan/plan.js';
import type { Attempt } from '../plan/task.js';
import type { Ledger } from '../store/ledger.js';
import type { Shard } from '../store/ledger-folder.js';
import { PAGES, RowStore } from './row-store.js';
import { type Hand, shareOf } from './shares.js';

export interface Context {
  ledger: Ledger;
  shard: Shard | undefined;
  /** Has a worker attempt a piece of these rows. A merge has no workers. */
  attempt: ((run: CurveRun, rows: RowStore[], piece: Piece) => Promise<Attempt>) | undefined;
}

/** Thrown through a plan that asks for pieces which are not at hand. */
class Missing {
  constructor(readonly pieces: Piece[]) {}
}

/**
 * Walks a curve's tree of work. A piece comes from the ledger if it is there, and otherwise goes to a worker whole.
 * If the worker hands back only parts, its plan is run here, and what is left goes out in the same way.
 */
export class CurveRun {
  readonly rows: RowStore[];

  constructor(
    private readonly context: Context,
    readonly hand: Hand,
    curve: Curve,
  ) {
    this.rows = curve.map((row) => new RowStore(context.ledger, row));
  }

  absorb({ records, pages }: Attempt): void {
    for (const [reference, page] of pages) this.context.ledger.keep(PAGES, reference, page);
    for (const [index, id, text] of records) this.rows.find(({ row }) => row.index === index)?.set(id, text);
  }

  /** When it ends, each row has the piece, unless some of it belongs to another shard. */
  async resolve(piece: Piece, rows: RowStore[], wasAttempted = false): Promise<void> {
    const { shard, attempt } = this.context;
    const place = placeOf(piece);
    const lacking = rows.filter((row) => row.value === undefined && row.get(place) === undefined);
    const share = lacking.length > 0 ? shareOf(shard, this.hand, piece) : 'none';
    if (share === 'none') return;
    if (!isAtomic(piece) && (wasAttempted || share === 'some' || lacking.some((row) => row.hasPartOf(place)))) {
      const requests = new Map<string, Promise<void>>();
      await Promise.all(lacking.map((_, i) => this.follow(piece, lacking.slice(i), requests)));
    } else if (attempt) {
      this.absorb(await attempt(this, lacking, piece));
      await this.resolve(piece, lacking, true);
    }
  }

  /** Runs the first row's plan for a piece. `requests` are those that it shares with the other rows of its curve. */
  private async follow(piece: Piece, rows: RowStore[], requests: Map<string, Promise<void>>): Promise<void> {
    const [own] = rows;
    const known = new Map<string, unknown>();
    const ask = (...parts: (Piece | undefined)[]): unknown[] => {
      const values = parts.map((part) => part && known.get(idOf(part)));
      const missing = parts.filter((part, i): part is Piece => !!part && values[i] === undefined);
      if (missing.length > 0) throw new Missing(missing);
      return values;
    };
    const fetch = async (part: Piece): Promise<boolean> => {
      const id = idOf(part);
      if (!requests.has(`${own.row.index} ${id}`)) {
        const riders = ridersOn(
          part,
          rows.filter(({ row }) => !requests.has(`${row.index} ${id}`)),
        );
        const request = this.resolve(part, riders);
        for (const { row } of riders) requests.set(`${row.index} ${id}`, request);
      }
      await requests.get(`${own.row.index} ${id}`);
      const text = own.get(placeOf(part));
      if (text !== undefined) known.set(id, JSON.parse(text));
      return text !== undefined;
    };

    for (;;) {
      try {
        const value = planOf(own.row, ask as Ask, piece);
        return own.set(
          idOf(piece),
          encode(value, (reference, page) => this.context.ledger.keep(PAGES, reference, page)),
        );
      } catch (error) {
        if (!(error instanceof Missing)) throw error;
        if ((await Promise.all(error.pieces.map(fetch))).includes(false)) return;
      }
    }
  }
}
