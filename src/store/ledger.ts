import { clamp } from '../math/logs.js';
import type { LedgerFile, Span } from './ledger-file.js';

/** Finished work, by the key of its row and the id of its piece. Without a file it lasts only for the run. */
export class Ledger {
  private readonly stored = new Map<string, Span & { file: LedgerFile }>();
  /** Pieces not yet written. Most are soon merged into a larger one, and so never need to be. */
  private readonly held = new Map<string, string>();
  private readonly begun = new Set<string>();
  private readonly opened = performance.now();
  private lastCheckpoint = this.opened;
  private lastRead: LedgerFile | undefined;

  constructor(private readonly own?: LedgerFile) {}

  async load(file: LedgerFile): Promise<void> {
    await file.scan((name, { offset, length }) => {
      this.stored.set(name, { offset, length, file });
      const [key, id] = name.split(' ');
      if (!id.startsWith('row')) this.begun.add(key);
    });
    if (file !== this.own) file.close();
  }

  /** Whether an earlier run left parts of this row. */
  hasBegun(key: string): boolean {
    return this.begun.has(key);
  }

  get(key: string, id: string): string | undefined {
    const name = `${key} ${id}`;
    const span = this.stored.get(name);
    if (!span) return this.held.get(name);
    // A thousand shards must not take a thousand descriptors.
    if (span.file !== this.lastRead && this.lastRead !== this.own) this.lastRead?.close();
    this.lastRead = span.file;
    return span.file.read(span);
  }

  hold(key: string, id: string, value: string): void {
    this.held.set(`${key} ${id}`, value);
  }

  release(key: string, id: string): void {
    this.held.delete(`${key} ${id}`);
  }

  /** Writes a value that this run will read again. */
  keep(key: string, id: string, value: string): void {
    this.store(`${key} ${id}`, value);
  }

  /** Writes a value for later runs. */
  record(key: string, id: string, value: string): void {
    this.own?.append(`${key} ${id}`, value);
  }

  private store(name: string, value: string): void {
    if (this.own) this.stored.set(name, { ...this.own.append(name, value), file: this.own });
    else this.held.set(name, value);
  }

  /** Finished rows are written at each call. Held pieces wait until a kill would cost 5% of the run, or a minute. */
  checkpoint(force = false): void {
    if (!this.own) return;
    const now = performance.now();
    if (force || now - this.lastCheckpoint >= clamp((now - this.opened) / 20, 200, 60_000)) {
      for (const [name, value] of this.held) this.store(name, value);
      this.held.clear();
      this.lastCheckpoint = now;
    }
    this.own.flush();
  }

  close(): void {
    this.checkpoint(true);
    this.lastRead?.close();
    this.own?.close();
  }
}
