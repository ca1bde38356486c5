import { clamp } from '../math/logs.js';
import type { LedgerFile, Span } from './ledger-file.js';

/** `time` is when the run that wrote the value began. */
type Stored = Span & { file: LedgerFile; time: number };

/** The first record of each run. */
export interface Start {
  time: number;
  fresh: boolean;
}

/** Finished work, by the key of its row and the id of its piece. Without a file it lasts only for the run. */
export class Ledger {
  private readonly stored = new Map<string, Stored>();
  /** Pieces not yet written. Most are soon merged into a larger one, and so never need to be. */
  private readonly held = new Map<string, string>();
  /** The ids of the pieces that earlier runs left, by key. */
  private readonly parts = new Map<string, string[]>();
  private readonly opened = performance.now();
  private lastCheckpoint = this.opened;
  private lastRead: LedgerFile | undefined;

  constructor(private readonly own?: LedgerFile) {}

  /** Of two values for one piece, the later run's counts. Returns when the file's last fresh run began. */
  async load(file: LedgerFile): Promise<number> {
    let [time, lastFresh] = [0, 0];
    await file.scan((name, span) => {
      if (name === 'run start') {
        const start: Start = JSON.parse(file.read(span));
        time = Math.max(time + 1, start.time);
        if (start.fresh) lastFresh = time;
      } else if (time >= (this.stored.get(name)?.time ?? 0)) this.stored.set(name, { ...span, file, time });
    });
    if (file !== this.own) file.close();
    return lastFresh;
  }

  /** Ends the loading. What a file held before its time in `validFrom` is forgotten. */
  expire(validFrom: Map<LedgerFile, number>): void {
    for (const [name, { file, time }] of this.stored) {
      const [key, id] = name.split(' ');
      if (time < (validFrom.get(file) ?? 0)) this.stored.delete(name);
      else if (!id.startsWith('row')) this.parts.get(key)?.push(id) ?? this.parts.set(key, [id]);
    }
  }

  partsOf(key: string): string[] {
    return this.parts.get(key) ?? [];
  }

  has(key: string, id: string): boolean {
    return this.stored.has(`${key} ${id}`) || this.held.has(`${key} ${id}`);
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
    if (this.own) this.stored.set(name, { ...this.own.append(name, value), file: this.own, time: Infinity });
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
