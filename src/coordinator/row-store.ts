import { instanceCount, type Row } from '../experiment/experiment.js';
import { referencesIn } from '../plan/encoding.js';
import { contains, idAt, isReusable, type Place, placeIn } from '../plan/place.js';
import type { Ledger } from '../store/ledger.js';
import { RowKeys } from './keys.js';

/** The ledger's key for the pages of listings, which are named by their content. */
export const PAGES = 'pages';

/** The finished pieces of one row: those that earlier runs left in the ledger, and those of this run. */
export class RowStore {
  /** The row's own value, once it is known. */
  value: string | undefined;
  /** Whether it stands on parts that an earlier run left. */
  resumed = false;
  private readonly keys: RowKeys;
  /** The largest finished pieces. One from an earlier run has no text here. */
  private readonly parts = new Map<string, { place: Place; text?: string }>();

  constructor(
    private readonly ledger: Ledger,
    readonly row: Row,
  ) {
    this.keys = new RowKeys(row);
    this.value = this.stored(placeIn('row'));
    if (this.value !== undefined) return;
    for (const key of new Set([this.keys.whole, this.keys.replicates])) {
      for (const id of ledger.partsOf(key)) this.add(id, placeIn(id));
    }
  }

  /** A value whose listing has lost a page counts as lost, and so is computed again. */
  private stored(place: Place): string | undefined {
    const text = this.ledger.get(this.keys.of(place), idAt(place));
    return text && referencesIn(text).every((reference) => this.ledger.has(PAGES, reference)) ? text : undefined;
  }

  /** A finished piece replaces its parts, but for those that a longer run of a single instance could use. */
  private add(id: string, place: Place, text?: string): void {
    const isExtendable = instanceCount(this.row.source) === 1 && !isReusable(place);
    for (const [partId, part] of this.parts) {
      if (!contains(place, part.place) || (isExtendable && isReusable(part.place))) continue;
      this.parts.delete(partId);
      this.ledger.release(this.keys.of(part.place), partId);
    }
    this.parts.set(id, { place, text });
  }

  get places(): Place[] {
    return Array.from(this.parts.values(), ({ place }) => place);
  }

  hasPartOf(outer: Place): boolean {
    for (const { place } of this.parts.values()) if (contains(outer, place)) return true;
    return false;
  }

  get(place: Place): string | undefined {
    if (place.kind === 'row') return this.value;
    const text = this.parts.get(idAt(place))?.text;
    if (text !== undefined) return text;
    const stored = this.stored(place);
    this.resumed ||= stored !== undefined && this.ledger.partsOf(this.keys.of(place)).includes(idAt(place));
    return stored;
  }

  set(id: string, text: string): void {
    if (this.value !== undefined) return;
    const place = placeIn(id);
    this.add(id, place, text);
    if (place.kind === 'row') {
      this.value = text;
      this.ledger.record(this.keys.whole, id, text);
    } else this.ledger.hold(this.keys.of(place), id, text);
  }
}
